// What a place looks like indoors: the colour of its roof, and furniture by its tags. It is only
// paint, and people walk over it.
import { scatter } from "../words.js";
import { blob, slab } from "./figures.js";

/** @typedef {(context: CanvasRenderingContext2D, width: number, height: number, hue: number) => void} Furnish */

const WOOD = "#96683c";
/** Hue, saturation and lightness. */
export const CLAY = [15, 48, 50];
const THATCH = [38, 50, 54];
const SLATE = [212, 16, 50];
const SHINGLE = [24, 32, 43];

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y */
function barrel(context, x, y) {
  blob(context, "#6d4a2a", x, y, 0.3);
  blob(context, "#b0814f", x, y, 0.22);
}

/** @param {CanvasRenderingContext2D} context @param {number} x */
function hearth(context, x) {
  slab(context, "#6f6b62", [x, 0, 1.1, 0.62]);
  blob(context, "#e8742c", x + 0.55, 0.36, 0.34, 0.17);
  blob(context, "#ffd36b", x + 0.55, 0.38, 0.16, 0.08);
}

/** @type {Record<string, {roof?: number[], furnish: Furnish}>} */
const ROOMS = {
  inn: {
    roof: CLAY,
    furnish(context, width, height) {
      slab(context, "#6d4a2a", [0.2, 0.3, width / 2, 0.45]);
      barrel(context, width - 0.45, 0.5);
      barrel(context, width - 1.1, 0.5);
      for (let x = 1; x < width; x += 2) {
        for (const side of [-0.62, 0.62]) blob(context, "#7d5430", x + side, height - 1.3, 0.14);
        blob(context, WOOD, x, height - 1.3, 0.42);
        blob(context, "#fff3cf", x + 0.1, height - 1.4, 0.08);
      }
    },
  },
  temple: {
    roof: SLATE,
    furnish(context, width, height) {
      slab(context, "#a8443a", [width / 2 - 0.35, 0.6, 0.7, height - 0.6], 0);
      slab(context, "#f3ecdb", [width / 2 - 0.8, 0.3, 1.6, 0.55]);
      for (let y = 1.5; y < height - 0.4; y += 0.8)
        for (const x of [0.3, width / 2 + 0.6]) slab(context, WOOD, [x, y, width / 2 - 0.9, 0.28]);
    },
  },
  forge: {
    roof: SLATE,
    furnish(context, width, height) {
      hearth(context, 0.2);
      slab(context, "#4b4f55", [width / 2 - 0.4, height / 2, 0.8, 0.34], [0.2, 0.05, 0.05, 0.2]);
      barrel(context, width - 0.5, height - 0.5);
    },
  },
  mill: {
    roof: SHINGLE,
    furnish(context, width, height) {
      blob(context, "#8d887c", 1.1, height / 2, 0.8);
      blob(context, "#b9b3a4", 1.1, height / 2, 0.66);
      blob(context, "#5e3020", 1.1, height / 2, 0.13);
      for (const y of [0.5, 1.1]) blob(context, "#f3ecdb", width - 0.5, y, 0.32, 0.26);
    },
  },
  house: {
    furnish(context, width, height, hue) {
      slab(context, `hsl(${hue} 30% 55% / 0.55)`, [0.6, 0.85, width - 1.2, height - 1.2], 0.15);
      hearth(context, 0.15);
      barrel(context, width - 0.42, 0.48);
    },
  },
};

/** @param {any} place */
const roomOf = ({ tags = [] }) =>
  Object.entries(ROOMS).find(([tag]) => /** @type {string[]} */ (tags).includes(tag))?.[1];

/** @param {any} place */
export const roofOf = (place) =>
  roomOf(place)?.roof ?? [CLAY, THATCH, SHINGLE, THATCH][Math.floor(4 * scatter(place.id))];

/** From the place's top left corner. @param {CanvasRenderingContext2D} context @param {any} place */
export function furnish(context, place) {
  const [width, height] = place.size ?? [1, 1];
  if (width >= 3 && height >= 2)
    roomOf(place)?.furnish(context, width, height, 360 * scatter(place.id));
}
