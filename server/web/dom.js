// Building elements. Children are always nodes or plain text, never markup.
import { forgetChange, whenStill } from "./pointer.js";

/** @typedef {any} Child A node, text, a list of those, or nothing. */

/** @param {Child[]} children */
const present = (children) => children.flat(3).filter((child) => child || child === 0);

/**
 * @template {Element} T
 * @param {T} element @param {Record<string, any>} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's policy forbids style attributes, but not setting a property.
    else if (name === "style") Object.assign(/** @type {any} */ (element).style, value);
    else if (value !== null && value !== undefined && value !== false)
      element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Record<string, any>} [attributes] @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag @param {Record<string, any>} [attributes] @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** Counts the times that all was declared out of date. */
let edition = 0;

/** Has each `redraw` rebuild its element next time, whatever its data. */
export const outdateAll = () => edition++;

/**
 * Rebuilds an element only if its data has changed, and keeps the keyboard's place in it, by the
 * `data-key` of what has the focus. It waits while the pointer is in the way.
 * @param {Element} element @param {unknown} data @param {() => Child} view
 */
export function redraw(element, data, view) {
  const signature = JSON.stringify([edition, data]);
  if (drawn.get(element) === signature) return void forgetChange(element);
  whenStill(element, () => {
    drawn.set(element, signature);
    rebuild(element, view);
  });
}

/** @param {Element} element @param {() => Child} view */
function rebuild(element, view) {
  const key =
    element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...present([view()]));
  if (!key) return;
  const keyed = [
    .../** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("[data-key]")),
  ];
  (keyed.find((one) => one.dataset.key === key) ?? keyed[0])?.focus({ preventScroll: true });
}

/**
 * Fills a menu from [value, label] pairs, and keeps what is chosen if it can.
 * @param {HTMLSelectElement} menu @param {string[][]} choices @param {string | null} [chosen]
 */
export function offer(menu, choices, chosen = menu.value) {
  redraw(menu, choices, () => choices.map(([value, label]) => h("option", { value }, label)));
  if (choices.some(([value]) => value === chosen)) menu.value = chosen ?? "";
}

/** @param {string} text @param {Child} control */
export const labelled = (text, control) =>
  h("label", { class: "field" }, h("span", {}, text), control);
