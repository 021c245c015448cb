// People and their bubbles, in tiles.
import { colourOf, scatter } from "../words.js";

/** @typedef {import("./stage.js").Point} Point */

const SKINS = ["#f3d2b3", "#e2b48c", "#c68f62", "#a8714a", "#855837"];
const HAIRS = ["#2b1d14", "#5b3a1e", "#a5622b", "#d9b55c", "#b9b4ab"];
export const INK = "#33261a";
export const PARCHMENT = "#f8f0d2";
/** Below this many pixels to a tile, a person is a dot. */
const FIGURE_ZOOM = 9;
/** How far above a pair their bubble's middle is. */
export const BUBBLE_RISE = 1.35;

/** @type {Map<string, {coat: string, skin: string, hair: string, gait: number}>} */
const looks = new Map();

/** @param {string} id */
export function appearanceOf(id) {
  const pick = (/** @type {string[]} */ all, /** @type {string} */ salt) =>
    all[Math.floor(scatter(salt + id) * all.length)];
  const look = looks.get(id) ?? {
    coat: colourOf(id),
    skin: pick(SKINS, "skin"),
    hair: pick(HAIRS, "hair"),
    gait: scatter(id) * 7,
  };
  looks.set(id, look);
  return look;
}

/**
 * @param {CanvasRenderingContext2D} context @param {string} fill
 * @param {number} x @param {number} y @param {number} rx @param {number} [ry]
 */
export function blob(context, fill, x, y, rx, ry = rx) {
  context.fillStyle = fill;
  context.beginPath();
  context.ellipse(x, y, rx, ry, 0, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context @param {string} fill
 * @param {number[]} box x, y, width and height. @param {number | number[]} [corners]
 */
export function slab(context, fill, [x, y, width, height], corners = 0.08) {
  context.fillStyle = fill;
  context.beginPath();
  context.roundRect(x, y, width, height, corners);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context @param {import("./crowd.js").Figure} figure
 * @param {number} now @param {boolean} marked @param {number} zoom
 */
export function drawPerson(context, { person, x, y, walking }, now, marked, zoom) {
  const { coat, skin, hair, gait } = appearanceOf(person.id);
  if (marked)
    blob(context, "#ffd54ae0", x, y + 0.34, Math.max(0.6, 6 / zoom), Math.max(0.3, 4 / zoom));
  if (zoom < FIGURE_ZOOM) {
    blob(context, coat, x, y, Math.max(0.42, 1.6 / zoom));
    return;
  }
  context.strokeStyle = INK;
  context.lineWidth = 0.05;
  if (person.asleep) {
    slab(context, "#fffaee", [x - 0.58, y - 0.17, 1.16, 0.56], 0.12);
    context.stroke();
    blob(context, hair, x - 0.3, y + 0.1, 0.21);
    blob(context, skin, x - 0.24, y + 0.11, 0.15);
    slab(context, coat, [x - 0.12, y - 0.15, 0.68, 0.52], 0.1);
    return;
  }
  const stride = walking ? Math.sin(now / 90 + gait) : 0;
  const top = y - 0.06 * Math.abs(stride);
  blob(context, "#0003", x, y + 0.38, 0.36, 0.12);
  for (const side of [-1, 1])
    blob(context, INK, x + 0.12 * side, y + 0.34 + 0.06 * side * stride, 0.09, 0.08);
  slab(context, coat, [x - 0.29, top - 0.28, 0.58, 0.58], [0.26, 0.26, 0.1, 0.1]);
  context.stroke();
  blob(context, hair, x, top - 0.46, 0.27);
  context.stroke();
  blob(context, skin, x, top - 0.39, 0.2, 0.17);
  if (zoom > 2 * FIGURE_ZOOM)
    for (const side of [-1, 1]) blob(context, INK, x + 0.08 * side, top - 0.4, 0.028, 0.038);
}

/** @param {CanvasRenderingContext2D} context @param {Point} between @param {number} now */
export function drawBubble(context, { x, y }, now) {
  const middle = y - BUBBLE_RISE;
  context.fillStyle = PARCHMENT;
  context.strokeStyle = INK;
  context.lineWidth = 0.05;
  context.beginPath();
  context.ellipse(x, middle, 0.55, 0.35, 0, 0.58 * Math.PI, 2.42 * Math.PI);
  context.lineTo(x - 0.05, middle + 0.58);
  context.closePath();
  context.fill();
  context.stroke();
  for (const dot of [-1, 0, 1])
    blob(
      context,
      INK,
      x + dot * 0.24,
      middle - 0.04 * Math.max(0, Math.sin(now / 200 - dot)),
      0.07,
    );
}
