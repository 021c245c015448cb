// The recipes table: pick cards, see what they would begin, start it, fill its slots, and watch its
// timer. It holds no rules: what fits, and what is lacking, is whatever the looks say.
import { handView, journalView, offerView, situationsView, tickTimers } from "./views.js";
import { h, redraw } from "../dom.js";
import { Problem } from "../kith.js";

/**
 * @typedef {object} State
 * @property {number} t
 * @property {Map<string, any>} cards By item. One that has been used up keeps its name here.
 * @property {any[]} hand
 * @property {Map<string, number>} picked How many of each item.
 * @property {{candidates: any[], nearMisses: any[]}} preview
 * @property {any[]} situations
 * @property {import("../kith.js").KithEvent[]} journal
 * @property {number | null} cursor
 */
/** @typedef {Record<"pick" | "start" | "fill" | "cancel" | "waitFor", (...args: any[]) => unknown> & {mayWait: boolean}} Actions */

const JOURNAL_KEPT = 60;
const JOURNAL_TYPES = "recipes:say,recipes:ending,recipes:decay";
const DAY = 1440;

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
    cursor: null,
  };
  const parts = {
    notice: h("p", { class: "table-notice", role: "alert" }),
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
    parts.notice,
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

  async function readJournal() {
    const from =
      state.cursor === null
        ? { after: 0, since: Math.max(0, state.t - DAY) }
        : { after: state.cursor };
    const { events, next } = await world.get("events", { ...from, type: JOURNAL_TYPES, who });
    state.journal = [...state.journal, ...events].slice(-JOURNAL_KEPT);
    state.cursor = next;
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

  function draw() {
    const { hand, picked, preview, situations, journal } = state;
    redraw(parts.hand, [hand, [...picked]], () => handView(state, actions));
    redraw(parts.offer, [preview, [...picked]], () => offerView(state, actions));
    redraw(parts.situations, situations, () => situationsView(state, actions));
    redraw(parts.journal, journal.at(-1)?.seq, () => journalView(state));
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
      inTurn(async () => {
        parts.notice.textContent = "";
        try {
          await change(...args);
          await update();
        } catch (error) {
          if (!(error instanceof Problem)) throw error;
          parts.notice.textContent = error.message;
        }
      });

  /** @type {Actions} */
  const actions = {
    pick: action((item, by) => {
      const count = (state.picked.get(item) ?? 0) + by;
      if (count > 0) state.picked.set(item, count);
      else state.picked.delete(item);
    }),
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

  return { element, refresh: () => inTurn(update) };
}
