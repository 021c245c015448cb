// A turn of an exchange: what was said, and why it landed as it did.
import { h } from "../dom.js";
import { capital, signed, spaced } from "../words.js";
import { barChart, hint, outcomeChip, portrait } from "./parts.js";

/** @typedef {import("../app.js").App} App */

const OUTCOMES = ["warm", "good", "fine", "awkward", "sour"];

/** The parts of a score. @type {Record<string, string>} */
const PARTS = {
  base: "This kind of talk",
  lands: "The listener's taste",
  approach: "The approach",
  knack: "The speaker's knack",
  traits: "The listener's nature",
  skill: "The speaker's nature",
  regard: "Regard for the speaker",
  compat: "How well they suit",
  mood: "The listener's mood",
  stress: "The listener's stress",
  need: "Need of company",
  grudge: "A grudge",
  row: "A recent row",
  repeat: "Heard it before",
  room: "The mood of the room",
  topic: "The topic",
  manner: "The speaker's manner",
};

/** @param {App} app @param {any} turn */
export function speechView(app, { who, text, harm, manner, landed }) {
  const words = text ?? (harm ? "A blow lands." : "…");
  return [
    portrait(who),
    h(
      "span",
      { class: "speech" },
      h("b", {}, app.nameOf(who)),
      manner && h("em", {}, ` ${spaced(manner)}`),
      h("q", {}, words),
    ),
    outcomeChip(landed),
  ];
}

/** @param {App} app @param {any} turn @param {number[]} scale The least score of each of `OUTCOMES`. */
export function scoreView(app, { to, parts, luck, landed }, scale) {
  /** @type {[string, number][]} */
  const all = [...parts, ["luck", luck]];
  const total = all.reduce((sum, [, value]) => sum + value, 0);
  const thresholds = OUTCOMES.map((outcome, i) => `${outcome} from ${signed(scale[i])}`);
  return h(
    "div",
    { class: "why" },
    hint(`How it landed with ${app.nameOf(to)}`),
    barChart(
      all.map(([name, value]) => [PARTS[name] ?? capital(spaced(name)), value]),
      1,
    ),
    h("p", { class: "total" }, `Total ${signed(total)} `, outcomeChip(landed)),
    hint(`${capital(thresholds.join(", "))}, and below that a row.`),
  );
}
