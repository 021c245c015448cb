// Pieces that several panels show.
import { h, offer } from "../dom.js";
import { colourOf, signed } from "../words.js";

/** @typedef {import("../app.js").App} App */

/** A name that opens its sheet. @param {App} app @param {string} id @param {string} [text] @param {unknown} [key] */
export const personLink = (app, id, text = app.nameOf(id), key = "") =>
  h(
    "button",
    {
      class: "person",
      "data-key": `${key}:${id}`,
      style: { textDecorationColor: colourOf(id) },
      onclick: () => app.select(id),
    },
    text,
  );

/** @param {App} app @param {HTMLSelectElement} menu @param {string} [nobody] The label of a first, empty choice. @param {string | null} [chosen] */
export function offerPeople(app, menu, nobody, chosen) {
  const people = [...app.people.values()]
    .map(({ id, name }) => [id, name])
    .sort((a, b) => (a[1] < b[1] ? -1 : 1));
  offer(menu, nobody ? [["", nobody], ...people] : people, chosen);
}

/** Bars to either side of a line. @param {[string, number][]} parts */
export function barChart(parts) {
  const most = Math.max(0.01, ...parts.map(([, value]) => Math.abs(value)));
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

/** @param {App} app @param {() => unknown} deed @param {import("../dom.js").Child[]} children */
export function form(app, deed, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    app.attempt(deed);
  };
  return h("form", { onsubmit }, children);
}
