// One instance of the WebAssembly module, which holds one world. exports.c has the other side.
import { Problem } from "./kith.js";

const PAGE_BYTES = 1 << 16;
const FIRST_PAGES = 64; // As js.mk links it.
const MOST_BYTES = 2 ** 31;
const FIRST_FAILURE = 400; // Lower codes are successes.
const NOT_SUPPORTED = 58; // In WASI. The C library may ask for a file, to report a crash.

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const url = new URL("./kith.wasm", import.meta.url);
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // In a variable, so that a bundler for browsers passes it by.
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
    return WebAssembly.compile(await readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Instance {
  /** @type {{exports: any, memory: WebAssembly.Memory} | Problem} Or why it has ended. */
  #state;

  /** @param {any} exports @param {WebAssembly.Memory} memory */
  constructor(exports, memory) {
    this.#state = { exports, memory };
  }

  static async create(memoryBytes = MOST_BYTES) {
    const module = await (compiled ??= compile().catch((error) => {
      compiled = undefined;
      throw error;
    }));
    const pages = Math.floor(Math.min(memoryBytes, MOST_BYTES) / PAGE_BYTES);
    const memory = new WebAssembly.Memory({
      initial: FIRST_PAGES,
      maximum: Math.max(pages, FIRST_PAGES),
    });
    const { exports } = await WebAssembly.instantiate(module, {
      env: { memory },
      wasi_snapshot_preview1: new Proxy({}, { get: () => () => NOT_SUPPORTED }),
    });
    /** @type {any} */ (exports)._initialize();
    return new Instance(exports, memory);
  }

  /** Lets go of the memory. Every later call throws this. @param {Problem} problem */
  end(problem) {
    this.#state = problem;
    return problem;
  }

  /**
   * Calls `local_<name>`, and throws its problem if it fails. Text and bytes are passed as C strings.
   * @param {string} name @param {(string | Uint8Array | number | null)[]} args
   * @returns {{more: boolean, text: string}}
   */
  call(name, ...args) {
    if (this.#state instanceof Problem) throw this.#state;
    const { exports, memory } = this.#state;
    /** @type {number[]} */ const copies = [];
    /** @param {Uint8Array} bytes */
    const copy = (bytes) => {
      const at = exports.malloc(bytes.length + 1);
      if (!at) throw new RangeError("out of memory");
      const room = new Uint8Array(memory.buffer, at, bytes.length + 1);
      room.set(bytes);
      room[bytes.length] = 0;
      copies.push(at);
      return at;
    };
    let code, text;
    try {
      const values = args
        .map((arg) => (typeof arg === "string" ? encoder.encode(arg) : (arg ?? 0)))
        .map((arg) => (typeof arg === "number" ? arg : copy(arg)));
      code = exports[`local_${name}`](...values);
      for (const at of copies) exports.free(at);
      const [at, size] = [exports.local_answer(), exports.local_answer_size()];
      text = decoder.decode(new Uint8Array(memory.buffer, at, size));
    } catch (error) {
      // A trap leaves the world half changed.
      const detail = `the world has run out of memory or failed, and is closed (${error})`;
      const problem = { status: 507, title: "Insufficient Storage", detail };
      throw this.end(new Problem(problem));
    }
    if (code >= FIRST_FAILURE) throw new Problem(JSON.parse(text));
    return { more: code > 0, text };
  }

  /** The same, for its answer. @param {string} name @param {(string | number | null)[]} args */
  ask(name, ...args) {
    return JSON.parse(this.call(name, ...args).text);
  }
}
