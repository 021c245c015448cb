// What the table shows. Each view makes elements from the state, and changes nothing.
import { h } from "../dom.js";
import { momentText, spaced } from "../words.js";

/** @typedef {import("./table.js").State} State */
/** @typedef {import("./table.js").Actions} Actions */

const MISSES_SHOWN = 4;

/** @param {State} state @param {string} item */
const nameOf = (state, item) => state.cards.get(item)?.name ?? spaced(item);
/** @param {any} offer */
const titleOf = ({ recipe, preview }) => preview.label ?? spaced(recipe);
/** @param {string} text */
const hint = (text) => h("p", { class: "table-hint" }, text);
/** @param {string} name @param {number} count */
const counted = (name, count) => (count === 1 ? name : `${name} ×${count}`);

/** @param {number} minutes */
function spanText(minutes) {
  const whole = Math.max(0, Math.ceil(minutes));
  return whole < 60 ? `${whole} min` : `${Math.floor(whole / 60)} h ${whole % 60} min`;
}

/** @param {number} until */
const countdown = (until) => h("span", { class: "table-countdown", "data-until": until });

/** Timers move without a redraw. @param {Element} root @param {number} t */
export function tickTimers(root, t) {
  for (const span of root.querySelectorAll("[data-until]"))
    span.textContent = `${spanText(Number(span.getAttribute("data-until")) - t)} left`;
  for (const bar of root.querySelectorAll("progress")) bar.value = t - Number(bar.dataset.since);
}

/** @param {State} state @param {any} card @param {Actions} actions */
function cardView(state, card, actions) {
  const left = Math.round((card.loose - (state.picked.get(card.item) ?? 0)) * 1e6) / 1e6;
  const aspects = Object.entries(card.aspects).map(
    ([aspect, level]) => `${spaced(aspect)} ${level}`,
  );
  return h(
    "button",
    {
      class: card.verb ? "table-card table-verb" : "table-card",
      "data-key": card.item,
      "aria-disabled": left <= 0 && "true",
      onclick: () => left > 0 && actions.pick(card.item, Math.min(1, left)),
    },
    h("strong", {}, nameOf(state, card.item)),
    card.loose !== 1 && h("span", { class: "table-count" }, `×${left}`),
    card.description && h("span", { class: "table-words" }, card.description),
    aspects.length > 0 && h("small", {}, aspects.join(" · ")),
    card.expires && countdown(card.expires),
  );
}

/** @param {State} state @param {Actions} actions */
export function handView(state, actions) {
  if (!state.hand.length) return hint("Nothing.");
  return [true, false]
    .map((verb) => state.hand.filter((card) => card.verb === verb))
    .filter((cards) => cards.length)
    .map((cards) =>
      h(
        "div",
        { class: "table-cards" },
        cards.map((card) => cardView(state, card, actions)),
      ),
    );
}

/** @param {any} candidate @param {Actions} actions */
function candidateView(candidate, actions) {
  return h(
    "li",
    { class: "table-candidate" },
    h(
      "div",
      {},
      h("h3", {}, titleOf(candidate)),
      candidate.preview.text && h("p", {}, candidate.preview.text),
    ),
    h(
      "button",
      {
        class: "table-go",
        "data-key": `start ${candidate.recipe}`,
        "aria-label": `Start: ${titleOf(candidate)}`,
        onclick: () => actions.start(candidate.recipe),
      },
      "Start",
    ),
  );
}

/**
 * The cards in hand that would make up what is lacking, in words; or nothing, if they cannot.
 * @param {State} state @param {any} lack
 */
function remedyFor(state, { in: where, aspect, min, has }) {
  if (where !== "req" || min === undefined) return;
  const spare = state.hand
    .map(({ item, aspects, loose }) => ({
      item,
      adds: (aspects[aspect] ?? Number(item === aspect)) * (loose - (state.picked.get(item) ?? 0)),
    }))
    .filter(({ adds }) => adds > 0);
  if (spare.reduce((sum, { adds }) => sum + adds, has) >= min)
    return spare.map(({ item }) => nameOf(state, item)).join(" or ");
}

/**
 * Only what the hand can complete is hinted at. Anything else is a step already done, or one that
 * the story has yet to reach.
 * @param {State} state @param {any} miss
 */
function missView(state, miss) {
  const remedies = miss.lacks.map((/** @type {any} */ lack) => remedyFor(state, lack));
  return (
    remedies.every(Boolean) &&
    h("li", {}, h("strong", {}, titleOf(miss)), ` Add ${remedies.join(", and ")}.`)
  );
}

/** @param {State} state @param {Actions} actions */
export function offerView(state, actions) {
  const { candidates } = state.preview;
  const nearMisses = state.preview.nearMisses.map((miss) => missView(state, miss)).filter(Boolean);
  const picked = [...state.picked].map(([item, count]) =>
    h(
      "button",
      {
        class: "table-chip",
        "data-key": `back ${item}`,
        "aria-label": `Take back ${nameOf(state, item)}`,
        onclick: () => actions.pick(item, -1),
      },
      counted(nameOf(state, item), count),
      h("span", { class: "table-cross" }, "✕"),
    ),
  );
  return [
    h(
      "div",
      { class: "table-tray" },
      picked.length ? picked : hint("Pick cards from your hand to see what they can do together."),
    ),
    h(
      "ul",
      {},
      candidates.map((candidate) => candidateView(candidate, actions)),
    ),
    picked.length > 0 &&
      !candidates.length &&
      !nearMisses.length &&
      hint("Nothing comes of these."),
    nearMisses.length > 0 && h("h3", { class: "table-nearly" }, "Nearly"),
    nearMisses.length > 0 && h("ul", { class: "table-misses" }, nearMisses.slice(0, MISSES_SHOWN)),
  ];
}

/** @param {State} state @param {Record<string, number>} counts */
const listOf = (state, counts) =>
  Object.entries(counts)
    .map(([item, count]) => counted(nameOf(state, item), count))
    .join(", ");

/** @param {State} state @param {any} situation @param {any} slot @param {Actions} actions */
function slotView(state, situation, slot, actions) {
  const label = slot.label ?? spaced(slot.id);
  const filled = listOf(state, slot.holds);
  const offers = slot.fits.map((/** @type {string} */ item) =>
    h(
      "button",
      {
        class: "table-chip",
        "data-key": `fill ${situation.id} ${slot.id} ${item}`,
        "aria-label": `${label}: add ${nameOf(state, item)}`,
        onclick: () => actions.fill(situation.id, slot.id, item),
      },
      `+ ${nameOf(state, item)}`,
    ),
  );
  return h(
    "div",
    { class: filled ? "table-slot table-filled" : "table-slot" },
    h("h4", {}, label, filled && `: ${filled}`, slot.consumes && h("small", {}, " (used up)")),
    slot.text && h("p", {}, slot.text),
    offers.length
      ? h("div", { class: "table-chips" }, offers)
      : !filled && hint("Nothing in hand fits."),
  );
}

/** @param {State} state @param {any} situation @param {Actions} actions */
function situationView(state, situation, actions) {
  const { id, since, until } = situation;
  const title = situation.label ?? spaced(situation.recipe);
  return h(
    "article",
    { class: "table-situation" },
    h("header", {}, h("h3", {}, title), countdown(until)),
    h("progress", { max: until - since, "data-since": since, "aria-label": title }),
    hint(listOf(state, situation.elements)),
    situation.said.length > 0 && h("p", { class: "table-said" }, situation.said.at(-1)),
    situation.slots.map((/** @type {any} */ slot) => slotView(state, situation, slot, actions)),
    h(
      "footer",
      {},
      h(
        "button",
        {
          "data-key": `wait ${id}`,
          hidden: !actions.mayWait,
          onclick: () => actions.waitFor(until),
        },
        "Wait it out",
      ),
      h(
        "button",
        { class: "table-quiet", "data-key": `cancel ${id}`, onclick: () => actions.cancel(id) },
        "Cancel",
      ),
    ),
  );
}

/** @param {State} state @param {Actions} actions */
export function situationsView(state, actions) {
  return state.situations.length
    ? state.situations.map((situation) => situationView(state, situation, actions))
    : hint("Nothing is under way.");
}

/** @param {State} state @param {import("../kith.js").KithEvent} event */
function entryView(state, { t, type, data }) {
  const time = h("time", {}, momentText(t));
  if (type === "recipes:ending")
    return h("li", { class: "table-ending" }, h("small", {}, "An ending"), data.ending);
  if (type === "recipes:say")
    return h("li", {}, time, h("span", { class: "table-said" }, data.text));
  const fate = data.into ? `became ${nameOf(state, data.into)}` : "is gone";
  return h("li", { class: "table-hint" }, time, `${nameOf(state, data.item)} ${fate}.`);
}

/** @param {State} state @param {Actions} actions */
export function journalView(state, actions) {
  const { journal, told } = state;
  if (!journal.length) return hint("The story has yet to begin.");
  return [
    h(
      "ul",
      {},
      journal
        .slice(-told)
        .reverse()
        .map((event) => entryView(state, event)),
    ),
    journal.length > told &&
      h("button", { "data-key": "earlier", onclick: actions.earlier }, "Earlier"),
  ];
}

/** The ending, with the words that led to it. @param {State} state @param {import("../kith.js").KithEvent} [ending] */
export function endingView({ journal }, ending) {
  if (!ending) return;
  const last = journal.findLast(
    ({ type, data }) => type === "recipes:say" && data.id === ending.data.id,
  );
  return [
    h("h2", {}, "An ending"),
    h("h3", {}, ending.data.ending),
    last && h("p", {}, last.data.text),
  ];
}
