// What the page knows, and the loop that keeps it fresh. Everything on the page reads through here.
import { act, confirmed } from "./act.js";
import { readAddress, writeAddress } from "./address.js";
import { connect } from "./connect.js";
import { outdateAll } from "./dom.js";
import { Problem } from "./kith.js";
import { dayOf, momentText } from "./words.js";

const POLL_MS = 400;
/** A request that takes longer than this is reported, though it is still waited for. */
const HANG_MS = 8000;
/** So many names are read ahead. `nameOf` fetches any other. */
const LISTED = 200;
/** Of a world with more people than this, only those in view are read, and at most so many. */
const CROWD = 1500;

/** @typedef {"admin" | "viewer" | "player"} Role */

/**
 * A tab beside the map, listed in panels/index.js.
 * @typedef {object} Panel
 * @property {string} id
 * @property {string} title
 * @property {Role[]} [roles] Whom it is for, if not for all.
 * @property {boolean} [wide] It is a game, and takes the map's room too.
 * @property {boolean} [keepsSecrets] It spoils no game, so it is offered beside one.
 * @property {(app: App) => Promise<boolean>} [uses] Whether the present world has a use for it.
 * @property {(app: App, element: HTMLElement, signal: AbortSignal) => {refresh(): unknown}} mount
 *   Called once for each world; `signal` is aborted when the page leaves that world. `refresh` is
 *   called while the panel is open, whenever the world or what is chosen has changed.
 */

/**
 * Tells of "world" (another one is open), "closed" (none is), "status", and "open" (a panel is asked
 * for). `worldName`, `panel`, `selected`, `region`, `player`, `at` and `seesAll` are kept in the address: change
 * them with `choose`.
 */
export class App extends EventTarget {
  kith = connect();
  world = this.kith.world("");
  /** @type {Role} */ role = "admin";
  /** @type {any[]} */ worlds = [];
  /** @type {any} */ summary = null;
  /** @type {any} */ map = null;
  /** @type {any} */ scene = null;
  /** Those whom a player has seen so far, by id. @type {Map<string, any>} */
  people = new Map();
  /** @type {string | null} */ worldName = null;
  /** The tab that was asked for. @type {string | null} */ panel = null;
  /** A past moment to show instead of the present. @type {number | null} */ at = null;
  /** @type {string | null} */ region = null;
  /** The person chosen, on every tab. @type {string | null} */ selected = null;
  /** Whom the visitor plays. @type {string | null} */ player = null;
  /** Whom the map is yet to turn to. @type {string | null} */ sought = null;
  /** The exchange that the visitor last started. @type {string | null} */ started = null;
  /** @type {Problem | null} */ trouble = null;
  /** Whether the admin of a game has chosen to see more than its player does. */ seesAll = false;
  /** Whether this is a game, shown only as its player knows it. */ isVeiled = false;
  /** The arguments of `scene` that narrow it to what the map shows. */ inView = () => ({});
  /** What came of the last deed, if it had no form to say so in. */ message = "";
  /** Each is awaited in turn after a change. @type {(() => unknown)[]} */ refreshers = [];

  /** Ids that were shown for want of a name. @type {Set<string>} */ #nameless = new Set();
  /** @type {Map<string, string>} */ #names = new Map();
  /** Whom the server takes the token for. @type {{role: Role, person?: string} | null} */ #caller =
    null;
  #shown = "";
  #counted = "";
  #nudges = 0;
  #wake = () => {};
  /** Those who wait for the next reading. @type {(() => void)[]} */ #waiting = [];

  constructor() {
    super();
    Object.assign(this, readAddress());
    addEventListener("popstate", () => this.choose(readAddress()));
  }

  /** Whether `scene` has only those in view, and those with the player. */
  get isCrowded() {
    return this.summary?.people > CROWD;
  }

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

  /**
   * Comes before any change of the world. While the past is in view it offers to fork there, and the
   * change is then made to the fork.
   */
  async leavePast() {
    const { at, summary } = this;
    if (at === null) return;
    if (this.role !== "admin")
      throw new Problem({ status: 409, detail: "this is the past: return to the present first" });
    await confirmed({
      text: `This is ${momentText(at)}, and the past cannot be changed. Fork the world here, and do it in the fork? “${summary.name}” stays as it is.`,
      yes: "Fork here",
    });
    await this.fork(at);
  }

  /** Opens a new fork of this world. @param {number | null} at @param {string} [name] */
  async fork(at, name) {
    const fork = await this.world.send("forks", { at, name: name || this.forkName(at) });
    this.world = this.kith.world(fork.name);
    await this.choose({ worldName: fork.name, at: null });
  }

  /** @param {number | null} at */
  forkName(at) {
    return this.freeName(`${this.summary.name.slice(0, 44)}-day-${dayOf(at ?? this.summary.t)}`);
  }

  /** A name that no world has yet. @param {string} stem */
  freeName(stem) {
    let name = stem;
    for (let n = 2; this.worlds.some((one) => one.name === name); n++)
      name = `${stem.slice(0, 58)}-${n}`;
    return name;
  }

  /** Any POST that changes the world. Call it inside a deed: see act.js. @param {string} path @param {unknown} body */
  async send(path, body) {
    await this.leavePast();
    return this.world.send(path, body);
  }

  /** Like `send`, for an input. Gives its result. @param {string} method @param {unknown} args */
  async input(method, args) {
    await this.leavePast();
    return this.world.input(method, args);
  }

  /** A name not yet known is fetched, and the page drawn again. @param {string} id */
  nameOf(id) {
    if (id && !this.#names.has(id)) this.#nameless.add(id);
    return this.#names.get(id) ?? id;
  }

  /** Saves `nameOf` from asking for names that an answer has given. @param {{id: string, name: string}[]} people */
  learnNames(people) {
    for (const { id, name } of people) this.#names.set(id, name);
  }

  /**
   * Changes what is shown, or with nothing given has it read again. Settles once the page has been
   * drawn, so never wait for it inside a `refresh`.
   * @param {Partial<App>} [choices] @returns {Promise<void>}
   */
  choose(choices) {
    Object.assign(this, choices);
    // Choices that are made together are one step of the history.
    if (choices) queueMicrotask(() => writeAddress(this, true));
    this.#nudges++;
    this.#wake();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Opens someone's sheet. @param {string} id */
  select(id) {
    this.choose({ selected: id });
    this.openPanel("person");
  }

  /** Someone's name, status and region, living or not; or nothing. @param {string} id */
  async lookUp(id) {
    try {
      return (await this.read("people", { id, gone: true })).people[0];
    } catch (error) {
      if (!(error instanceof Problem && [404, 422].includes(error.status))) throw error;
    }
  }

  /** The region whose scene has someone, or null if they are gone. @param {string} id */
  async #regionOf(id) {
    const found = await this.lookUp(id);
    if (!found?.region) return null;
    const { tile } = await this.read(`people/${encodeURIComponent(id)}`);
    const regions = this.map.regions.map((/** @type {any} */ one) => one.id);
    return (
      tile?.region ??
      (regions.includes(found.region) ? found.region : (regions[0] ?? this.map.region))
    );
  }

  /** Turns the map to someone, in whichever region they are. @param {string} id */
  async find(id) {
    this.choose({ sought: id, region: (await this.#regionOf(id)) ?? this.region });
  }

  /** @param {string} kind @param {string | null} a @param {string} b */
  async startExchange(kind, a, b) {
    const exchange = await this.input("bree.start", { kind, a, b });
    if (!exchange) throw new Problem({ status: 409, detail: "one of them is away or down" });
    this.started = exchange.id;
  }

  /** @param {string} id */
  openPanel(id) {
    this.choose({ panel: id });
    this.dispatchEvent(new Event("open"));
  }

  /** @param {string} worldName */
  openWorld(worldName) {
    const nothing = { panel: null, selected: null, region: null, player: null, at: null };
    return this.choose({ ...nothing, seesAll: false, worldName });
  }

  /** @param {string} token */
  useToken(token) {
    sessionStorage.setItem("token", (this.kith.token = token));
    this.#caller = null;
    this.choose();
  }

  /** `act`, for a deed that has no control of its own. @param {() => unknown} deed */
  attempt(deed) {
    return act(this, deed);
  }

  /** Shows a message in the page's notice, until the next deed. @param {string} message */
  tell(message) {
    this.message = message;
    this.dispatchEvent(new Event("status"));
  }

  async run() {
    for (;;) {
      const nudges = this.#nudges;
      const began = performance.now();
      const waiting = this.#waiting.splice(0);
      const watchdog = setTimeout(() => {
        this.trouble = new Problem({ status: 504, detail: "the server is not answering" });
        this.dispatchEvent(new Event("status"));
      }, HANG_MS);
      try {
        await this.#poll();
        this.trouble = null;
      } catch (error) {
        if (error instanceof Problem) this.trouble = error;
        else reportError(error);
      }
      clearTimeout(watchdog);
      if (this.trouble?.status === 401) {
        this.worlds = [];
        this.#close();
      }
      this.dispatchEvent(new Event("status"));
      for (const resolve of waiting) resolve();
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
    // A choice that was made meanwhile may be of a world that is newer than this list.
    if (nudges !== this.#nudges && !this.worlds.some((one) => one.name === this.worldName)) return;
    const name = this.worldName ?? this.worlds[0]?.name;
    const summary = this.worlds.find((one) => one.name === name);
    if (!summary) {
      this.#close();
      const detail = name ? `there is no world called “${name}”` : "this server has no worlds yet";
      throw new Problem({ status: 404, detail });
    }
    const isNew = summary.uid !== this.summary?.uid || !this.#caller;
    this.#caller ??= (await this.kith.request("GET", "/v1/caller")).body;
    if (isNew) this.#enter(summary);
    else this.summary = summary;
    if (this.at !== null && (this.at >= summary.t || this.role === "player")) this.at = null;
    const showing = JSON.stringify([
      summary.uid,
      this.at ?? [summary.t, summary.inputs],
      this.worlds.length,
      nudges,
    ]);
    if (showing === this.#shown) return;
    await (this.role === "player" ? this.#readSurroundings() : this.#readWorld());
    writeAddress(this, false);
    await this.#refresh();
    this.#shown = showing;
  }

  async #refresh() {
    for (const refresh of this.refreshers) await refresh();
    const ids = [...this.#nameless].filter((id) => !this.#names.has(id));
    this.#nameless.clear();
    if (!ids.length) return;
    const found = await Promise.all(
      ids.map((id) =>
        this.role === "player"
          ? this.readIfThere(`people/${encodeURIComponent(id)}`)
          : this.lookUp(id),
      ),
    );
    this.learnNames(ids.map((id, i) => ({ id, name: found[i]?.name ?? id })));
    outdateAll();
    for (const refresh of this.refreshers) await refresh();
  }

  /** Forgets all that was read, and has the page cleared of it. */
  #close() {
    this.#names = new Map();
    this.people = new Map();
    this.summary = this.map = this.scene = this.sought = this.started = null;
    this.#counted = this.#shown = "";
    this.dispatchEvent(new Event("closed"));
  }

  /** @param {any} summary */
  #enter(summary) {
    this.#close();
    this.summary = summary;
    this.worldName = summary.name;
    this.world = this.kith.world(summary.name);
    this.role = this.#caller?.role ?? "admin";
    this.player =
      this.#caller?.person ?? this.player ?? sessionStorage.getItem(`player:${this.summary.uid}`);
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
        this.read("people", { limit: LISTED }),
        this.read("map", { region: this.region }),
      ]);
      this.learnNames(listed.people);
      this.map = map;
      this.#counted = counted;
    }
    const before = this.scene;
    const around = [this.player, this.sought].filter(Boolean);
    const part = this.isCrowded && { ...this.inView(), around, limit: CROWD };
    this.scene = await this.read("scene", { region: this.map.region, ...part });
    this.learnNames(this.scene.people);
    await this.#followPlayer(before);
  }

  /** The map opens where the player is, and goes with them when they leave its region. @param {any} before The scene before this. */
  async #followPlayer(before) {
    /** @param {any} scene */
    const isIn = (scene) => [...scene.people, ...scene.offMap].some(({ id }) => id === this.player);
    if (!this.player || this.at !== null || isIn(this.scene)) return;
    if (before && (before.region !== this.scene.region || !isIn(before))) return;
    const region = await this.#regionOf(this.player);
    if (!region) this.player = null;
    else if (region !== this.scene.region && (before || !this.region)) {
      [this.region, this.sought] = [region, this.player];
      await this.#readWorld();
    }
  }
}
