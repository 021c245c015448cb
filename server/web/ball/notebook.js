// What the player knows, and on whose word.
import { h } from "../dom.js";

/** @typedef {import("./ball.js").Belief} Belief */
/** @typedef {import("./ball.js").Scene} Scene */
/** @typedef {import("./ball.js").Words} Words */

const YOU = "you";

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
    {},
    fact
      ? h(
          "span",
          {},
          words.fact(fact),
          time !== undefined && h("small", {}, time ? ` in dance ${time}` : " at the start"),
        )
      : h("span", {}, words.rule(statement)),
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

/**
 * The notes, newest first, with "you" for the player. A note names people as they looked then, so
 * this goes back through the player's changes of mask.
 * @param {Scene} scene
 */
function ownedNotes({ you, notes }) {
  const face = `Character::${you.id}`;
  let guise = you.mask ? `Mask::${you.mask}` : face;
  return notes.toReversed().map((note) => {
    if (note.did === "took off" && note.face === you.id) guise = `Mask::${note.what}`;
    const own = (/** @type {string} */ one) => (one === guise || one === face ? YOU : one);
    const owned = { ...note, who: own(note.who), to: own(note.to) };
    if (note.did === "put on" && owned.who === YOU) guise = face;
    return owned;
  });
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
  /** @param {string} guise */
  const who = (guise) => (guise === YOU ? YOU : words.term(guise));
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
  const worthTelling = ownedNotes(scene).filter(
    (note) => !(note.who === YOU && types[note.did] === "Location"),
  );
  return (
    worthTelling.length > 0 && [
      h("h2", {}, "Before your eyes"),
      h("ul", { class: "notes" }, worthTelling.slice(0, 8).map(line)),
    ]
  );
}
