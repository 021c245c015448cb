// Runs one local world: it keeps its clock, and answers the routes below /v1/worlds/{name}.
import { Instance } from "./instance.js";
import { Problem, queryTexts, sleep } from "./kith.js";

/**
 * @typedef {{seed?: string, eventBytes?: number, logBytes?: number, memoryBytes?: number}} Options
 * @typedef {{query?: import("./kith.js").Query, body?: unknown, signal?: AbortSignal}} Request
 */

const MINUTE = 1e6; // In a KithTime.
const STEPS_A_CALL = 100;
const SLICE_MS = 12; // How long a world runs before its host has a turn.
const TICK_MS = 16;
const PARTS = { save: 0, state: 1, log: 2 }; // KithPart

/** @param {string | Uint8Array | object} source */
async function bytesOf(source) {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (typeof source !== "string") return new TextEncoder().encode(JSON.stringify(source));
  if (!/^[\w-]+$/.test(source)) return new TextEncoder().encode(source);
  /** @type {Record<string, string>} */
  const worlds = (await import("./worlds.js")).default;
  if (Object.hasOwn(worlds, source)) return new TextEncoder().encode(worlds[source]);
  const detail = `no world "${source}" is bundled; there are ${Object.keys(worlds).join(", ")}`;
  const problem = { status: 404, title: "Not Found", detail };
  throw new Problem(problem);
}

export class Runner {
  uid = Math.random().toString(16).slice(2);
  #instance;
  #speed = 0;
  /** @type {ReturnType<typeof setInterval> | undefined} */ #ticker;
  #pauses = 0;
  /** Where the advances that are under way will end. */ #goal = 0;
  /** Each wakes a long-poll. @type {Set<() => void>} */ #waiters = new Set();

  /** @param {string} name @param {Instance} instance */
  constructor(name, instance) {
    this.name = name;
    this.#instance = instance;
  }

  /** @param {string} name @param {string | Uint8Array | object} source @param {Options} options */
  static async open(name, source, { seed, eventBytes = 0, logBytes = 0, memoryBytes } = {}) {
    const [bytes, instance] = await Promise.all([bytesOf(source), Instance.create(memoryBytes)]);
    const seedText = seed === undefined ? null : String(seed);
    instance.call("open", bytes, bytes.length, seedText, eventBytes, logBytes);
    return new Runner(name, instance);
  }

  close() {
    const problem = { status: 404, title: "Not Found", detail: "the world is closed" };
    this.#instance.end(new Problem(problem));
    this.#setSpeed(0);
    this.#wake();
  }

  /** It keeps no past moments, so `earliest` is the present. */
  summary() {
    const status = this.#instance.ask("status");
    return { name: this.name, uid: this.uid, speed: this.#speed, earliest: status.t, ...status };
  }

  /** @param {keyof typeof PARTS} part */
  text(part) {
    return this.#instance.call("save", PARTS[part]).text;
  }

  /** @returns {string} */
  hash() {
    return this.#instance.ask("hash").hash;
  }

  /**
   * @param {string} method @param {string} path "" for the summary.
   * @param {Request} request @param {string | null} player
   */
  async answer(method, path, { query = {}, body = {}, signal }, player) {
    const { uid, at, ...texts } = queryTexts(query);
    if (path.includes("\0")) this.#refuse(400, "the path holds a NUL");
    if (uid && uid !== this.uid) this.#refuse(409, "that `uid` is another world's");
    if (at && Number(at) !== this.summary().t)
      this.#refuse(410, "a local world can show only its present");
    if (method === "GET" && path === "events") {
      const page = await this.#events(texts, player, signal);
      return { body: page, cursor: page.next };
    }
    const answer =
      method === "GET"
        ? this.#read(path, JSON.stringify(texts), player)
        : await this.#change(`${method} ${path}`, body, player);
    return { body: answer, cursor: this.summary().cursor };
  }

  /** @param {number} status @param {string} detail */
  #refuse(status, detail) {
    this.#instance.call("problem", status, detail);
  }

  /** @param {string | null} player */
  #onlyAdmin(player) {
    if (player !== null) this.#refuse(403, "a player may not do this");
  }

  /** @param {string} path @param {string} query @param {string | null} player */
  #read(path, query, player) {
    if (!path) return this.summary();
    if (path.startsWith("looks/"))
      return this.#instance.ask("look", player, path.slice("looks/".length), query);
    if (path === "censuses") return { censuses: [] };
    if (path !== "save" && path !== "state" && path !== "log")
      return this.#instance.ask("view", player, path, query);
    this.#onlyAdmin(player);
    return path === "log" ? this.text(path) : JSON.parse(this.text(path));
  }

  /** @param {string} route @param {any} body @param {string | null} player */
  #change(route, body, player) {
    if (route.startsWith("POST inputs/"))
      return this.#input(route.slice("POST inputs/".length), body, player);
    if (route === "POST inputs") return this.#batch(body, player);
    const advances = route === "POST advance";
    if (!advances && route !== "PUT clock")
      this.#refuse(404, `a local world has no route "${route}"`);
    this.#onlyAdmin(player);
    const { speed, span } = this.#instance.ask("pace", Number(advances), JSON.stringify(body));
    if (advances) return this.#advance(span);
    this.#setSpeed(speed);
    return this.summary();
  }

  /** @param {string} method @param {unknown} args @param {string | null} player */
  #input(method, args, player) {
    const answer = this.#instance.ask("input", player, method, JSON.stringify(args));
    this.#wake();
    return answer;
  }

  /** @param {{method: string, args?: unknown}[]} inputs @param {string | null} player */
  #batch(inputs, player) {
    if (!Array.isArray(inputs)) this.#refuse(422, 'must be a list of {"method", "args"}');
    return inputs.map((input) => {
      try {
        return this.#input(String(input?.method), input?.args ?? {}, player);
      } catch (error) {
        if (error instanceof Problem) return error.document;
        throw error;
      }
    });
  }

  // Time

  #now() {
    return Math.round(this.summary().t * MINUTE);
  }

  /** Runs for one slice at most, and tells whether it has arrived. @param {number} until */
  #runTo(until) {
    const deadline = performance.now() + SLICE_MS;
    try {
      while (this.#instance.call("advance", until, STEPS_A_CALL).more)
        if (performance.now() > deadline) return false;
      return true;
    } finally {
      this.#wake();
    }
  }

  /** @param {number} span */
  async #advance(span) {
    const pauses = this.#pauses;
    const until = Math.max(this.#goal, this.#now()) + span;
    let arrived = this.#runTo(until);
    this.#goal = until;
    for (; !arrived; arrived = this.#runTo(until)) {
      await sleep(0);
      if (pauses !== this.#pauses)
        this.#refuse(
          409,
          `the clock was paused, which cancelled this advance at t = ${this.summary().t}`,
        );
    }
    return this.summary();
  }

  /** A world that cannot keep up runs as fast as it can, and owes no time. @param {number} speed */
  #setSpeed(speed) {
    clearInterval(this.#ticker);
    this.#speed = speed;
    if (!speed) {
      this.#pauses++;
      this.#goal = 0;
      return;
    }
    let last = performance.now();
    this.#ticker = setInterval(() => {
      const seconds = Math.min((performance.now() - last) / 1000, 1);
      last = performance.now();
      try {
        this.#runTo(this.#now() + Math.round(seconds * speed * MINUTE));
      } catch {
        this.#setSpeed(0); // Time or memory has run out. The next advance will say which.
      }
    }, TICK_MS);
  }

  // Events

  #wake() {
    for (const wake of this.#waiters) wake();
  }

  /** Until the world changes, at the latest. @param {number} ms @param {AbortSignal} [signal] */
  #wait(ms, signal) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        this.#waiters.delete(wake);
        resolve(null);
      };
      const timer = setTimeout(wake, ms);
      signal?.addEventListener("abort", wake);
      this.#waiters.add(wake);
    });
  }

  /** @param {Record<string, string>} query @param {string | null} player @param {AbortSignal} [signal] */
  async #events(query, player, signal) {
    const deadline = performance.now() + 1000 * Number(query.wait || 0);
    for (;;) {
      const page = this.#instance.ask("events", player, JSON.stringify(query));
      const { cursor } = this.summary();
      if (page.next > cursor)
        this.#refuse(409, `the world has not reached event ${page.next}: its cursor is ${cursor}`);
      const left = deadline - performance.now();
      if (page.events.length || left <= 0 || signal?.aborted) return page;
      query = { ...query, after: String(page.next) };
      await this.#wait(left, signal);
    }
  }
}
