// Takes the place of the client's own connect.js: the worlds run in a worker, and files can be
// opened and saved.
import { Kith, Problem } from "./kith.js";

class WorkerKith extends Kith {
  keepsPast = false;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** By the request's id. @type {Map<number, (reply: any) => void>} */ #waiting = new Map();
  #lastId = 0;
  /** The reply to everything, if the worker could not start. */ #failure;

  constructor() {
    super("");
    this.#worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = () => {
      const detail = "this browser could not start the simulation";
      this.#failure = { problem: { status: 500, detail } };
      for (const settle of this.#waiting.values()) settle(this.#failure);
    };
  }

  /** @param {string} method @param {string} path @param {any} [request] */
  async request(method, path, { query, body, signal } = {}) {
    const id = ++this.#lastId;
    const abort = () => this.#waiting.get(id)?.({ problem: { status: 0, detail: "aborted" } });
    signal?.addEventListener("abort", abort);
    const { answer, problem } =
      this.#failure ??
      (await new Promise((resolve) => {
        this.#waiting.set(id, resolve);
        this.#worker.postMessage({ id, method, path, query, body });
      }));
    signal?.removeEventListener("abort", abort);
    this.#waiting.delete(id);
    if (problem) throw new Problem(problem);
    return answer;
  }
}

/** @param {string} tag @param {object} properties */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {Kith} kith */
function mountFiles(kith) {
  const note = element("span", {
    role: "status",
    textContent: "Or drop a world file, save or log.",
  });
  /** @param {() => Promise<void>} deed */
  const attempt = (deed) => deed().catch((error) => (note.textContent = error.message));

  /** @param {File} file */
  async function openFile(file) {
    note.textContent = `Opening ${file.name}…`;
    const { body } = await kith.request("POST", "/v1/worlds", { body: file });
    location.search = String(new URLSearchParams({ world: body.name }));
  }

  /** @param {(name: string) => Promise<void>} deed */
  const withWorld = (deed) => () =>
    attempt(async () => {
      const { worlds } = (await kith.request("GET", "/v1/worlds")).body;
      const wanted = new URLSearchParams(location.search).get("world");
      await deed((worlds.find(({ name }) => name === wanted) ?? worlds[0]).name);
    });

  /** @param {string} part @param {string} extension */
  const download = (part, extension) =>
    withWorld(async (name) => {
      const { body } = await kith.world(name).view(part);
      const text = typeof body === "string" ? body : JSON.stringify(body);
      const href = URL.createObjectURL(new Blob([text]));
      element("a", { href, download: `${name}.${extension}` }).click();
      URL.revokeObjectURL(href);
    });

  const discard = withWorld(async (name) => {
    if (!confirm(`Discard “${name}” and all that has happened in it?`)) return;
    await kith.request("DELETE", kith.world(name).path);
    location.search = "";
  });

  const picker = element("input", {
    type: "file",
    hidden: true,
    onchange: () => attempt(() => openFile(picker.files[0])),
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    attempt(() => openFile(file));
  });

  const bar = element("footer", { id: "files" });
  bar.append(
    element("button", { textContent: "Save the game", onclick: download("save", "save.json") }),
    element("button", { textContent: "Save the log", onclick: download("log", "jsonl") }),
    element("button", { textContent: "Discard", onclick: discard }),
    element("button", { textContent: "Open a file", onclick: () => picker.click() }),
    picker,
    note,
  );
  document.head.append(element("link", { rel: "stylesheet", href: "files.css" }));
  document.body.append(bar);
}

export function connect() {
  const kith = new WorkerKith();
  mountFiles(kith);
  return kith;
}
