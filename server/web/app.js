// What the page knows, and the loop that keeps it fresh. Everything on the page reads through here.
import { connect } from "./connect.js";
import { Problem } from "./kith.js";

const POLL_MS = 400;

/** @typedef {"admin" | "viewer" | "player"} Role */

/**
 * A tab beside the map, listed in panels/index.js.
 * @typedef {object} Panel
 * @property {string} id
 * @property {string} title
 * @property {Role[]} [roles] Whom it is for, if not for all.
 * @property {boolean} [wide] It takes the map's room too.
 * @property {(app: App) => Promise<boolean>} [uses] Whether the present world has a use for it.
 * @property {(app: App, element: HTMLElement, signal: AbortSignal) => {refresh(): unknown}} mount
 *   Called once for each world; `signal` is aborted when the page leaves that world. `refresh` is
 *   called while the panel is open, whenever the world or what is chosen has changed.
 */

/** Tells of "world" (another one is open), "status", and "open" (a panel is asked for). */
export class App extends EventTarget {
  kith = connect();
  world = this.kith.world("");
  /** @type {Role} */ role = "admin";
  /** @type {any[]} */ worlds = [];
  /** @type {any} */ summary = null;
  /** @type {any} */ map = null;
  /** @type {any} */ scene = null;
  /** The living, by id; for a player, those seen so far. @type {Map<string, any>} */ people =
    new Map();
  /** A past moment to show instead of the present. @type {number | null} */ at = null;
  /** @type {string | null} */ region = null;
  /** Whose sheet is shown. @type {string | null} */ selected = null;
  /** Whom the visitor plays. @type {string | null} */ player = null;
  /** Whom the map is yet to turn to. @type {string | null} */ sought = null;
  /** The exchange that the visitor last started. @type {string | null} */ started = null;
  /** @type {Problem | null} */ trouble = null;
  /** Each is awaited in turn after a change. @type {(() => unknown)[]} */ refreshers = [];

  #wanted = new URLSearchParams(location.search);
  /** @type {Map<string, string>} */ #names = new Map();
  /** Whom the server takes the token for. @type {{role: Role, person?: string} | null} */ #caller =
    null;
  #shown = "";
  #counted = "";
  #nudges = 0;
  #wake = () => {};

  /** A view or a look, at the moment shown. @param {string} path @param {import("./kith.js").Query} [query] */
  async read(path, query = {}) {
    return (await this.world.view(path, { at: this.at, ...query })).body;
  }

  /** Null for what is yet to come, or is forgotten. @param {string} path */
  readIfThere(path) {
    return this.read(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  }

  /** @param {string} name @param {import("./kith.js").Query} [args] */
  async look(name, args) {
    return (await this.read(`looks/${name}`, args)).result;
  }

  /** Sends an input, to the present, and gives its result. @param {string} method @param {unknown} args */
  async input(method, args) {
    const result = await this.world.input(method, args);
    this.choose({ at: null });
    return result;
  }

  /** @param {string} id */
  nameOf(id) {
    return this.#names.get(id) ?? id;
  }

  /** Changes what is shown, or with nothing given has it read again. @param {Partial<App>} [choices] */
  choose(choices) {
    Object.assign(this, choices);
    this.#nudges++;
    this.#wake();
  }

  /** Opens someone's sheet. @param {string} id */
  select(id) {
    this.choose({ selected: id });
    this.openPanel("person");
  }

  /** Turns the map to someone, in whichever region they are. @param {string} id */
  async find(id) {
    const { tile } = await this.read(`people/${encodeURIComponent(id)}`);
    if (tile) return this.choose({ sought: id, region: tile.region });
    for (const { id: region } of this.map.regions) {
      const { people, offMap = [] } = await this.read("scene", { region });
      if ([...people, ...offMap].some((one) => one.id === id))
        return this.choose({ sought: id, region });
    }
  }

  /** @param {string} kind @param {string | null} a @param {string} b */
  async startExchange(kind, a, b) {
    const exchange = await this.input("bree.start", { kind, a, b });
    if (!exchange) throw new Problem({ status: 409, detail: "one of them is away or down" });
    this.started = exchange.id;
  }

  /** @param {string} id */
  openPanel(id) {
    this.dispatchEvent(new CustomEvent("open", { detail: id }));
  }

  /** @param {string} name */
  openWorld(name) {
    this.#wanted = new URLSearchParams({ world: name });
    history.replaceState(null, "", `?${this.#wanted}`);
    this.choose();
  }

  /** @param {string} token */
  useToken(token) {
    sessionStorage.setItem("token", (this.kith.token = token));
    this.#caller = null;
    this.choose();
  }

  /** Does something that the visitor asked for, and tells them if it is refused. @param {() => unknown} deed */
  async attempt(deed) {
    try {
      await deed();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.dispatchEvent(new CustomEvent("refused", { detail: error.message }));
    }
    this.choose();
  }

  async run() {
    for (;;) {
      const nudges = this.#nudges;
      const began = performance.now();
      try {
        await this.#poll();
        this.trouble = null;
      } catch (error) {
        if (error instanceof Problem) this.trouble = error;
        else reportError(error);
      }
      this.dispatchEvent(new Event("status"));
      if (nudges !== this.#nudges) continue;
      // A large world is read less often, and a missing token is waited for.
      const rest =
        this.trouble?.status === 401 ? 1e9 : Math.max(POLL_MS, 2 * (performance.now() - began));
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(resolve, this.trouble?.passing ? 1000 : rest);
      });
    }
  }

  async #poll() {
    const nudges = this.#nudges;
    this.worlds = (await this.kith.request("GET", "/v1/worlds")).body.worlds;
    const name = this.#wanted.get("world") ?? this.world.name;
    const summary = this.worlds.find((one) => one.name === name) ?? this.worlds[0];
    if (!summary) throw new Problem({ status: 404, detail: "this server has no worlds yet" });
    const isNew = summary.uid !== this.summary?.uid || !this.#caller;
    this.#caller ??= (await this.kith.request("GET", "/v1/caller")).body;
    this.summary = summary;
    if (isNew) this.#enter(summary.name);
    const showing = JSON.stringify([
      summary.uid,
      this.at ?? [summary.t, summary.inputs],
      this.worlds.length,
      nudges,
    ]);
    if (showing === this.#shown) return;
    await (this.role === "player" ? this.#readSurroundings() : this.#readWorld());
    for (const refresh of this.refreshers) await refresh();
    this.#shown = showing;
  }

  /** @param {string} name */
  #enter(name) {
    this.world = this.kith.world(name);
    this.#names = new Map();
    Object.assign(this, { map: null, scene: null, at: null, region: null });
    this.selected = this.sought = this.started = null;
    this.#counted = "";
    this.people = new Map();
    this.role = this.#caller?.role ?? "admin";
    this.player =
      this.#caller?.person ??
      this.#wanted.get("who") ??
      sessionStorage.getItem(`player:${this.summary.uid}`);
    this.dispatchEvent(new Event("world"));
  }

  /** A player is shown the region that they are in, and comes to know people by seeing them. */
  async #readSurroundings() {
    const scene = await this.read("scene");
    const counted = JSON.stringify([scene.region, this.summary.inputs]);
    if (counted !== this.#counted) this.map = await this.read("map", { region: scene.region });
    if (scene.region !== this.scene?.region) this.sought = this.player;
    this.#counted = counted;
    this.scene = scene;
    const self = this.people.size
      ? []
      : [await this.read(`people/${encodeURIComponent(this.player ?? "")}`)];
    for (const one of [...self, ...scene.people, ...scene.offMap]) {
      this.people.set(one.id, one);
      this.#names.set(one.id, one.name);
    }
  }

  async #readWorld() {
    const { uid, people, inputs, t } = this.summary;
    // Who lives, and the map, change only with an input or now and then.
    const counted = JSON.stringify([
      uid,
      people,
      inputs,
      Math.floor((this.at ?? t) / 1440),
      this.region,
    ]);
    if (counted !== this.#counted) {
      const [listed, map] = await Promise.all([
        this.read("people", { limit: 5000 }),
        this.read("map", { region: this.region }),
      ]);
      this.people = new Map(listed.people.map((/** @type {any} */ one) => [one.id, one]));
      for (const one of listed.people) this.#names.set(one.id, one.name);
      if (this.player && !this.people.has(this.player) && this.at === null) this.player = null;
      this.map = map;
      this.#counted = counted;
    }
    this.scene = await this.read("scene", { region: this.map.region });
    for (const one of this.scene.people) this.#names.set(one.id, one.name);
  }
}
