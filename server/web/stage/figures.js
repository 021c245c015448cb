// People, bubbles and labels.
import { colourOf, scatter } from "../words.js";

/** @typedef {import("./stage.js").Point} Point */

const SKINS = ["#f3d2b3", "#e2b48c", "#c68f62", "#96613d", "#6b452b"];
const HAIRS = ["#2b1d14", "#5b3a1e", "#a5622b", "#d9b55c", "#b9b4ab"];
const INK = "#33261a";
const PARCHMENT = "#f8f0d2";

/** @type {Map<string, {coat: string, skin: string, hair: string, gait: number}>} */
const looks = new Map();

/** @param {string} id */
function lookOf(id) {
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
 * @param {CanvasRenderingContext2D} context @param {Point & {person: any, walking: boolean}} figure
 * @param {number} now @param {boolean} marked @param {number} zoom
 */
export function drawPerson(context, { person, x, y, walking }, now, marked, zoom) {
  const { coat, skin, hair, gait } = lookOf(person.id);
  if (marked) blob(context, "#ffd54acc", x, y + 0.28, 0.52, 0.28);
  if (zoom < 9) {
    blob(context, coat, x, y, 0.42);
    return;
  }
  context.strokeStyle = INK;
  context.lineWidth = 0.05;
  blob(context, "#0003", x, y + 0.32, 0.32, 0.12);
  const top = y - (walking ? 0.07 * Math.abs(Math.sin(now / 90 + gait)) : 0);
  const head = person.asleep ? { x: x - 0.3, y: y + 0.08 } : { x, y: top - 0.38 };
  if (person.asleep) blob(context, coat, x + 0.08, y + 0.12, 0.36, 0.2);
  else blob(context, coat, x, top + 0.04, 0.27, 0.31);
  context.stroke();
  blob(context, hair, head.x, head.y, 0.22);
  context.stroke();
  blob(context, skin, head.x, head.y + 0.06, 0.16, 0.14);
}

/** @param {CanvasRenderingContext2D} context @param {Point} between @param {number} now */
export function drawBubble(context, { x, y }, now) {
  const middle = y - 1.1;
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

/**
 * In pixels, and only if it fits in `room`.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {Point} at
 * @param {"place" | "person"} kind @param {number} room
 */
export function drawLabel(context, text, { x, y }, kind, room) {
  if (room < 24) return;
  context.font = kind === "place" ? "italic 12px Georgia, serif" : "600 11px system-ui, sans-serif";
  const width = context.measureText(text).width + 10;
  if (width > room) return;
  context.fillStyle = kind === "place" ? `${PARCHMENT}e8` : `${INK}d8`;
  context.beginPath();
  context.roundRect(x - width / 2, y - 8, width, 16, 4);
  context.fill();
  context.fillStyle = kind === "place" ? INK : PARCHMENT;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(text, x, y + 0.5);
}
