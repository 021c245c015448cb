// Pieces that several panels show.
import { h, svg } from "../dom.js";
import { appearanceOf } from "../stage/figures.js";
import { colourOf, signed } from "../words.js";

/** @typedef {import("../app.js").App} App */

/** A name that opens its sheet. @param {App} app @param {string} id @param {string} [text] @param {unknown} [key] */
export const personLink = (app, id, text = app.nameOf(id), key = "") =>
  h(
    "button",
    {
      class: "person",
      "data-key": `${key}:${id}`,
      style: { color: colourOf(id, 24) },
      onclick: () => app.select(id),
    },
    text,
  );

/** "Ann, Bo and Cy" @param {App} app @param {string[]} ids @param {unknown} key */
export const peopleLinks = (app, ids, key) =>
  ids.flatMap((id, i) => [
    i > 0 && (i === ids.length - 1 ? " and " : ", "),
    personLink(app, id, undefined, key),
  ]);

/** The person chosen, unless they are gone or yet to come, whom most views refuse. @param {App} app */
export async function chosenIfLiving(app) {
  const found = app.selected && (await app.lookUp(app.selected));
  return found && found.status !== "gone" ? found.id : null;
}

/** Head and shoulders, as on the map. @param {string} id */
export function portrait(id) {
  const { coat, skin, hair } = appearanceOf(id);
  /** @param {string} fill @param {number[]} oval */
  const part = (fill, [cx, cy, rx, ry]) => svg("ellipse", { fill, cx, cy, rx, ry });
  return svg(
    "svg",
    {
      class: "portrait",
      viewBox: "0 0 40 40",
      "aria-hidden": "true",
      style: { background: colourOf(id, 86) },
    },
    part(coat, [20, 41, 15, 14]),
    part(hair, [20, 17, 11, 11]),
    part(skin, [20, 20.5, 8.5, 7.5]),
    [16.5, 23.5].map((x) => part("#33261a", [x, 20, 1.1, 1.5])),
  );
}

/**
 * Bars to either side of a line.
 * @param {[string, number][]} parts @param {number} full What fills a side, unless a part is more.
 */
export function barChart(parts, full) {
  const most = Math.max(full, ...parts.map(([, value]) => Math.abs(value)));
  return h(
    "dl",
    { class: "bars" },
    parts.map(([name, value]) => {
      const bar = h("span", {
        class: value < 0 ? "bar against" : "bar for",
        style: { width: `${(50 * Math.abs(value)) / most}%` },
      });
      return [h("dt", {}, name), h("dd", {}, h("span", { class: "track" }, bar), signed(value))];
    }),
  );
}

/** @param {string} outcome */
export const outcomeChip = (outcome) => h("span", { class: `chip ${outcome}` }, outcome);

/** @param {string} text */
export const hint = (text) => h("p", { class: "hint" }, text);

/** @param {string} title @param {import("../dom.js").Child[]} children */
export const card = (title, ...children) =>
  h("div", { class: "card" }, h("h3", {}, title), children);
