// What the player knows, and on whose word.
import { h } from "../dom.js";

/** @typedef {import("./ball.js").Belief} Belief */
/** @typedef {import("./ball.js").Scene} Scene */
/** @typedef {import("./ball.js").Words} Words */

/** @param {string[]} provenance @param {Words} words */
function sources(provenance, words) {
  const told = provenance.filter((source) => source.includes("::"));
  if (provenance.includes("GUESS")) return h("span", { class: "word guess" }, "your guess");
  if (told.length)
    return h("span", { class: "word told" }, `says ${told.map(words.term).join(" and ")}`);
  return h("span", { class: "word sure" }, provenance.length ? "certain" : "known to all");
}

/** @param {Belief} belief @param {Words} words */
function entry({ fact, statement, time, provenance }, words) {
  return h(
    "li",
    { title: statement ?? fact },
    fact
      ? h(
          "span",
          {},
          words.fact(fact),
          time !== undefined && h("small", {}, time ? ` in dance ${time}` : " at the start"),
        )
      : h("code", {}, statement),
    sources(provenance, words),
  );
}

/** @param {Scene} scene @param {Words} words @param {Set<string>} folded */
export function notebookView(scene, words, folded) {
  /** @param {Belief} known */
  const isSight = (known) =>
    known.provenance.join() === "LOGIC" &&
    (known.time !== undefined || known.fact?.startsWith("used("));
  const facts = scene.knows.filter((known) => known.fact);
  /** @param {string} title @param {Belief[]} entries @param {string} [style] */
  const part = (title, entries, style) =>
    entries.length > 0 &&
    h(
      "details",
      {
        open: !folded.has(title),
        ontoggle: (/** @type {any} */ { target }) =>
          target.open ? folded.delete(title) : folded.add(title),
      },
      h("summary", {}, title, h("small", {}, ` ${entries.length}`)),
      h(
        "ul",
        { class: style, "aria-label": title },
        entries.map((one) => entry(one, words)),
      ),
    );
  return [
    h("h2", {}, "What you know"),
    part("It follows that", scene.concludes, "concluded"),
    part(
      "Heard and found",
      facts.filter((known) => !isSight(known)),
    ),
    part("No longer believed", scene.doubts, "doubted"),
    part("Seen", facts.filter(isSight)),
    part(
      "Rules",
      scene.knows.filter((known) => !known.fact),
    ),
  ];
}

/** @param {Scene} scene @param {Words} words */
export function notesView(scene, words) {
  /** @type {Record<string, string>} */
  const types = {
    entered: "Location",
    "left for": "Location",
    used: "Gadget",
    "put on": "Mask",
    "took off": "Mask",
  };
  const self = [`Character::${scene.you.id}`, `Mask::${scene.you.mask}`];
  /** @param {string} guise */
  const who = (guise) => (self.includes(guise) ? "you" : words.term(guise));
  /** @param {any} note */
  const line = (note) =>
    h(
      "li",
      {},
      h("small", {}, `Dance ${note.dance}`),
      h(
        "span",
        {},
        `${who(note.who)} ${note.did} ${words.name(types[note.did] ?? "Item", note.what)}`,
        note.to && ` to ${who(note.to)}`,
        note.face && note.face !== scene.you.id && `: it is ${words.name("Character", note.face)}`,
      ),
    );
  const worthTelling = scene.notes.filter(
    (note) => !(self.includes(note.who) && types[note.did] === "Location"),
  );
  return (
    worthTelling.length > 0 && [
      h("h2", {}, "Before your eyes"),
      h("ul", { class: "notes" }, worthTelling.slice(-8).reverse().map(line)),
    ]
  );
}
