// How each kind of tile looks, by its label in the legend. Each is drawn in a unit square.
import { scatter } from "../words.js";
import { blob, slab } from "./figures.js";

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {number[]} roof Hue, saturation and lightness, for a wall.
 * @property {(salt: number) => number} luck The same for the same tile and salt.
 * @property {(dx: number, dy: number) => string} beside A neighbour's label.
 */
/**
 * Each layer is painted over the whole region before the next: `bank`, `bed`, `detail`, `above`.
 * @typedef {{colour: string, under?: string} & {[layer in "bank" | "bed" | "detail" | "above"]?: (brush: Brush) => unknown}} Look
 *   `under` fills the tile first, in place of the `colour` that stands for it from afar.
 */

const GRASS = "#93b262";
const FLOOR = "#dfc295";
const ROAD = "#e0ca99";
const PAVING = "#b7ad99";
const WATER = "#6aa9c6";

/** @param {Brush} brush @param {string} fill @param {number[][]} rectangles */
function patches({ context }, fill, ...rectangles) {
  context.fillStyle = fill;
  for (const [x, y, width, height] of rectangles) context.fillRect(x, y, width, height);
}

/** @param {Brush} brush @param {string[]} fills @param {number} count @param {number} rx @param {number} ry */
function specks({ context, luck }, fills, count, rx, ry) {
  for (let i = 0; i < count; i++)
    blob(
      context,
      fills[Math.floor(luck(i) * fills.length)],
      0.1 + 0.8 * luck(i + 20),
      0.1 + 0.8 * luck(i + 40),
      rx,
      ry,
    );
}

/** A strip along each side where the neighbour is of another kind. @param {Brush} brush @param {string[]} same @param {string} fill @param {number} width */
function edges(brush, same, fill, width) {
  const sides = [
    [0, -1, 0, 0, 1, width],
    [0, 1, 0, 1 - width, 1, width],
    [-1, 0, 0, 0, width, 1],
    [1, 0, 1 - width, 0, width, 1],
  ];
  patches(
    brush,
    fill,
    ...sides
      .filter(([dx, dy]) => !same.includes(brush.beside(dx, dy)))
      .map((side) => side.slice(2)),
  );
}

/**
 * A round-ended stroke to each neighbour of the same kind, so that rivers and roads bend smoothly.
 * @param {string[]} same @param {number[][]} ways @param {string} stroke @param {number} width
 * @returns {(brush: Brush) => void}
 */
const flow =
  (same, ways, stroke, width) =>
  ({ context, beside }) => {
    Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineCap: "round" });
    context.beginPath();
    for (const [dx, dy] of [
      [0.01, 0],
      ...ways.filter(([dx, dy]) => same.includes(beside(dx, dy))),
    ]) {
      context.moveTo(0.5, 0.5);
      context.lineTo(0.5 + dx, 0.5 + dy);
    }
    context.stroke();
  };
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const DOWNSTREAM = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
];
const WET = ["water", "bridge"];
const PAVED = ["road", "bridge", "square", "door"];
const RIVER = {
  under: GRASS,
  bank: flow(WET, DOWNSTREAM, "#cfd3a0", 1.3),
  bed: flow(WET, DOWNSTREAM, WATER, 1.02),
};

/** @param {Brush} brush */
const tufts = (brush) => specks(brush, ["#84a555", "#a3c070"], 4, 0.03, 0.08);
/** @param {Brush} brush */
const cobbles = (brush) => {
  patches(brush, PAVING, [0, 0, 1, 1]);
  for (let i = 0; i < 4; i++)
    patches(brush, `hsl(38 22% ${75 + 5 * brush.luck(i)}%)`, [
      (i % 2) / 2 + 0.03,
      (i >> 1) / 2 + 0.03,
      0.44,
      0.44,
    ]);
};
/** @param {Brush} brush */
const planks = (brush) =>
  patches(
    brush,
    "#0001",
    [0, 0.3, 1, 0.03],
    [0, 0.64, 1, 0.03],
    [0, 0.97, 1, 0.03],
    [brush.luck(0), 0.33, 0.03, 0.31],
  );

/** @type {Record<string, Look>} */
const LOOKS = {
  grass: { colour: GRASS, detail: tufts },
  flowers: {
    colour: GRASS,
    detail: (brush) => specks(brush, ["#fff6e0", "#f4cf4e", "#e58aa4", "#6f9446"], 7, 0.06, 0.06),
  },
  field: {
    colour: "#a5804d",
    detail(brush) {
      patches(brush, "#8c6a3d", [0, 0.36, 1, 0.1], [0, 0.86, 1, 0.1]);
      for (let i = 0; i < 6; i++)
        blob(
          brush.context,
          brush.luck(i) < 0.7 ? "#dcc15e" : "#b4b553",
          (i % 3) / 3 + 0.17,
          i < 3 ? 0.2 : 0.7,
          0.09,
          0.15,
        );
    },
  },
  gravel: {
    colour: "#bdb5a3",
    detail: (brush) => specks(brush, ["#a39b89", "#d3ccbc"], 6, 0.06, 0.04),
  },
  road: {
    colour: ROAD,
    under: GRASS,
    bank: flow(PAVED, SIDES, "#b9b479", 1.06),
    bed: flow(PAVED, SIDES, ROAD, 0.88),
    detail: (brush) => specks(brush, ["#cdb582", "#ebdab1"], 3, 0.07, 0.04),
  },
  square: { colour: PAVING, detail: cobbles },
  bridge: {
    ...RIVER,
    colour: "#b88a56",
    detail(brush) {
      patches(brush, "#b88a56", [0, 0, 1, 1]);
      patches(brush, "#0002", [0.3, 0, 0.04, 1], [0.63, 0, 0.04, 1], [0.96, 0, 0.04, 1]);
      edges(brush, ["bridge", "road", "grass"], "#6d4a2a", 0.13);
    },
  },
  water: {
    ...RIVER,
    colour: WATER,
    detail: (brush) => specks(brush, ["#94c5d9", "#5f9dbd"], 2, 0.14, 0.025),
  },
  floor: { colour: FLOOR, detail: planks },
  door: {
    colour: FLOOR,
    detail(brush) {
      patches(brush, FLOOR, [0, 0, 1, 1]);
      patches(brush, "#8a5a33", [0, 0.1, 0.12, 0.8], [0.88, 0.1, 0.12, 0.8]);
    },
  },
  // Houses are seen with their roofs cut away: eaves, and under them the face of a plastered wall.
  wall: {
    colour: "#a9553b",
    detail(brush) {
      const [hue, saturation, light] = brush.roof;
      const shade = (/** @type {number} */ by) => `hsl(${hue} ${saturation}% ${light + by}%)`;
      patches(brush, shade(-9), [0, 0, 1, 1]);
      for (let i = 0; i < 9; i++)
        slab(
          brush.context,
          shade(7 * brush.luck(i) - 2),
          [(i % 3) / 3 + 0.015, Math.floor(i / 3) / 3, 0.3, 0.29],
          [0, 0, 0.1, 0.1],
        );
      edges(brush, ["wall"], shade(-24), 0.06);
      if (["wall", "door"].includes(brush.beside(0, 1))) return;
      patches(brush, "#f1e4c6", [0, 0.58, 1, 0.42]);
      patches(
        brush,
        "#6d4a2a",
        [0, 0.54, 1, 0.07],
        [0, 0.58, 0.04, 0.42],
        [0.96, 0.58, 0.04, 0.42],
        [0, 0.96, 1, 0.04],
      );
      if (brush.luck(10) < 0.5) patches(brush, "#5d7f96", [0.36, 0.67, 0.28, 0.21]);
    },
    above(brush) {
      if (brush.beside(0, 1) !== "wall") patches(brush, "#0002", [0, 1, 1, 0.2]);
      if (brush.beside(1, 0) !== "wall") patches(brush, "#0002", [1, 0.1, 0.16, 0.9]);
    },
  },
  tree: {
    colour: GRASS,
    above({ context, luck }) {
      const [x, y, size, hue] = [
        0.4 + 0.2 * luck(0),
        0.3 + 0.2 * luck(1),
        0.5 + 0.14 * luck(2),
        95 + 35 * luck(3),
      ];
      blob(context, "#0003", x + 0.12, y + 0.3, size, size * 0.8);
      blob(context, `hsl(${hue} 36% 29%)`, x, y, size);
      blob(context, `hsl(${hue} 36% 37%)`, x - 0.08, y - 0.1, size * 0.72);
      blob(context, `hsl(${hue} 38% 45%)`, x - 0.16, y - 0.2, size * 0.34);
    },
  },
  rock: {
    colour: "#a8a294",
    above({ context, luck }) {
      blob(context, "#6f6b62", 0.5, 0.55, 0.55, 0.47);
      blob(context, "#959085", 0.4 + 0.1 * luck(0), 0.42, 0.4, 0.3);
    },
  },
  well: {
    colour: PAVING,
    detail: cobbles,
    above({ context }) {
      blob(context, "#6f6b62", 0.5, 0.5, 0.52);
      blob(context, "#3f7391", 0.5, 0.5, 0.32);
    },
  },
  stall: {
    colour: "#c9553f",
    under: PAVING,
    detail: cobbles,
    above({ context, luck }) {
      const cloth = ["#c9553f", "#3f7f86", "#d69a2d"][Math.floor(3 * luck(0))];
      slab(context, "#96683c", [0.06, 0.4, 0.88, 0.56]);
      for (let i = 0; i < 4; i++) {
        blob(
          context,
          ["#e2583e", "#f4cf4e", "#8fbf52"][Math.floor(3 * luck(i + 1))],
          0.2 + i / 5,
          0.8,
          0.08,
        );
        slab(context, i % 2 ? "#fbf2dc" : cloth, [i / 4, 0, 0.25, 0.66], [0, 0, 0.12, 0.12]);
      }
    },
  },
};

/** Any other label gets a plain colour of its own. @param {{label?: string, solid?: boolean}} entry @returns {Look} */
export function lookOf({ label = "", solid }) {
  if (Object.hasOwn(LOOKS, label)) return LOOKS[label];
  return { colour: `hsl(${360 * scatter(label)} 20% ${solid ? 35 : 70}%)` };
}
