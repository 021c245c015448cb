// The names of places and people, in pixels. One that would cover another is left out.
import { INK, PARCHMENT, slab } from "./figures.js";

/** @typedef {import("./stage.js").Point & {text: string, kind: "place" | "person"}} Label */

const LABELS_MOST = 70;
const HEIGHT = 17;

const style = getComputedStyle(document.documentElement);

/** @param {CanvasRenderingContext2D} context @param {Label[]} labels The most wanted first. */
export function drawLabels(context, labels) {
  const kinds = {
    place: {
      font: `italic 12.5px ${style.getPropertyValue("--serif")}`,
      paper: `${PARCHMENT}e8`,
      ink: INK,
    },
    person: {
      font: `600 10.5px ${style.getPropertyValue("--sans")}`,
      paper: `${INK}d0`,
      ink: PARCHMENT,
    },
  };
  /** @type {{x: number, y: number, width: number}[]} */
  const taken = [];
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (const { text, kind, x, y } of labels.slice(0, LABELS_MOST)) {
    const { font, paper, ink } = kinds[kind];
    context.font = font;
    const width = context.measureText(text).width + 12;
    if (
      taken.some(
        (one) => Math.abs(one.y - y) < HEIGHT && 2 * Math.abs(one.x - x) < one.width + width,
      )
    )
      continue;
    taken.push({ x, y, width });
    slab(context, paper, [x - width / 2, y - HEIGHT / 2, width, HEIGHT], HEIGHT / 2);
    context.fillStyle = ink;
    context.fillText(text, x, y + 0.5);
  }
}
