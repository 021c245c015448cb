// The HTTP client, with its requests answered in this thread. A game cannot tell the difference.
import { Kith, Problem, World } from "./kith.js";

export class LocalKith extends Kith {
  keepsPast = false;

  /** @param {Map<string, import("./runner.js").Runner>} runners @param {string | null} player */
  constructor(runners, player = null) {
    super("");
    this.runners = runners;
    this.player = player;
  }

  /** @param {string} method @param {string} path @param {import("./runner.js").Request} [request] */
  async request(method, path, request = {}) {
    const [, name, within = ""] = /^\/v1\/worlds\/([^/]+)(?:\/(.*))?$/s.exec(path) ?? [];
    const runner = name && this.runners.get(decode(name));
    if (runner) return runner.answer(method, decode(within), request, this.player);
    const problem = { status: 404, title: "Not Found", detail: `there is nothing at ${path}` };
    throw new Problem(problem);
  }
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // As a server does, it takes a stray "%" for itself.
  }
}

export class LocalWorld extends World {
  #runner;

  /** @param {import("./runner.js").Runner} runner @param {string | null} [player] */
  constructor(runner, player) {
    super(new LocalKith(new Map([[runner.name, runner]]), player), runner.name);
    this.#runner = runner;
  }

  async save() {
    return this.#runner.text("save");
  }

  async log() {
    return this.#runner.text("log");
  }

  async hash() {
    return this.#runner.hash();
  }

  /** The same world, as a player's token would show it. @param {string} player */
  as(player) {
    return new LocalWorld(this.#runner, String(player));
  }

  close() {
    this.#runner.close();
  }
}
