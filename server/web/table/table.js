// The recipes table: pick cards, see what they would begin, start it, fill its slots, and watch its
// timer. It holds no rules: what fits, and what is lacking, is whatever the looks say.
import {
  endingView,
  handView,
  journalView,
  offerView,
  situationsView,
  tickTimers,
} from "./views.js";
import { h, redraw } from "../dom.js";

/**
 * @typedef {object} State
 * @property {number} t
 * @property {Map<string, any>} cards By item. One that has been used up keeps its name here.
 * @property {any[]} hand
 * @property {Map<string, number>} picked How many of each item.
 * @property {{candidates: any[], nearMisses: any[]}} preview
 * @property {any[]} situations
 * @property {import("../kith.js").KithEvent[]} journal
 * @property {number} told How many of the journal's entries are shown.
 * @property {number} cursor
 */
/** @typedef {Record<"pick" | "earlier" | "start" | "fill" | "cancel" | "waitFor", (...args: any[]) => unknown> & {mayWait: boolean}} Actions */

const JOURNAL_PAGE = 30;
const JOURNAL_TYPES = "recipes:say,recipes:ending,recipes:decay";

/**
 * Gives its element, and refresh(), to be called whenever the world may have changed.
 * @param {import("../panels/game.js").Access} world @param {string} who
 */
export function createTable(world, who) {
  /** @type {State} */
  const state = {
    t: 0,
    cards: new Map(),
    hand: [],
    picked: new Map(),
    preview: { candidates: [], nearMisses: [] },
    situations: [],
    journal: [],
    told: JOURNAL_PAGE,
    cursor: 0,
  };
  const parts = {
    ending: h("div", { class: "table-outcome", role: "status" }),
    hand: h("div"),
    offer: h("div"),
    situations: h("div"),
    journal: h("div", { role: "log" }),
  };
  /** @param {keyof typeof parts} name @param {string} title */
  const section = (name, title) =>
    h("section", { class: `table-${name}`, "aria-label": title }, h("h2", {}, title), parts[name]);
  const element = h(
    "div",
    { class: "table" },
    parts.ending,
    h(
      "div",
      { class: "table-column" },
      section("hand", "In hand"),
      section("offer", "Put together"),
    ),
    h(
      "div",
      { class: "table-column" },
      section("situations", "Under way"),
      section("journal", "So far"),
    ),
  );

  /** @param {string} name @param {import("../kith.js").Query} [query] */
  const look = (name, query) => world.get(`looks/recipes.${name}`, { who, ...query });
  const elements = () => Object.fromEntries(state.picked);

  // One thing at a time, so that a slow answer never paints over a newer one.
  let queue = Promise.resolve();
  /** @param {() => Promise<void>} work */
  function inTurn(work) {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  /** A world that began from a saved game can tell only of what came after. @param {number} after */
  function eventsAfter(after) {
    const query = { after, type: JOURNAL_TYPES, who };
    return world.get("events", query).catch((error) => {
      if (error.status !== 410) throw error;
      return world.get("events", { ...query, since: world.summary().earliest + 0.001 });
    });
  }

  async function readJournal() {
    const { cursor } = world.summary();
    let after;
    do {
      after = state.cursor;
      const { events, next } = await eventsAfter(after);
      state.journal.push(...events);
      state.cursor = next;
    } while (state.cursor < cursor && state.cursor > after);
  }

  async function read() {
    const [cards, situations] = await Promise.all([look("cards"), look("situations")]);
    state.t = situations.t;
    state.situations = situations.result;
    state.hand = cards.result.filter((/** @type {any} */ card) => card.loose > 0);
    for (const card of cards.result) state.cards.set(card.item, card);
    for (const [item, count] of state.picked) {
      const loose = state.hand.find((card) => card.item === item)?.loose ?? 0;
      if (loose === 0) state.picked.delete(item);
      else state.picked.set(item, Math.min(count, loose));
    }
    const [preview] = await Promise.all([
      look("preview", { elements: JSON.stringify(elements()) }),
      readJournal(),
    ]);
    state.preview = preview.result;
  }

  const ending = () => state.journal.findLast(({ type }) => type === "recipes:ending");

  function draw() {
    const { hand, picked, preview, situations, journal } = state;
    redraw(parts.hand, [hand, [...picked]], () => handView(state, actions));
    redraw(parts.offer, [preview, hand, [...picked]], () => offerView(state, actions));
    redraw(parts.situations, situations, () => situationsView(state, actions));
    redraw(parts.journal, [journal.length, state.told], () => journalView(state, actions));
    redraw(parts.ending, ending(), () => endingView(state, ending()));
    tickTimers(element, state.t);
  }

  async function update() {
    await read();
    draw();
  }

  /** @param {(...args: any[]) => unknown} change */
  const action =
    (change) =>
    (/** @type {any[]} */ ...args) =>
      world.move(() => inTurn(async () => void (await change(...args))));

  /** @type {Actions} */
  const actions = {
    pick(item, by) {
      const count = (state.picked.get(item) ?? 0) + by;
      if (count > 0) state.picked.set(item, count);
      else state.picked.delete(item);
      world.changed();
    },
    earlier() {
      state.told += JOURNAL_PAGE;
      draw();
    },
    start: action(async (recipe) => {
      await world.post("inputs/recipes.start", { who, recipe, elements: elements() });
      state.picked.clear();
    }),
    fill: action((situation, slot, item) =>
      world.post("inputs/recipes.fill", {
        situation,
        slot,
        item,
        count: Math.min(1, state.cards.get(item).loose),
      }),
    ),
    cancel: action((situation) => world.post("inputs/recipes.cancel", { situation })),
    mayWait: world.admin,
    waitFor: action(async (until) => {
      const { t } = await look("situations");
      await world.post("advance", { minutes: Math.max(0, until - t) });
    }),
  };

  return { element, refresh: () => inTurn(update), hasEnded: () => Boolean(ending()) };
}
