// How each kind of tile looks, by its label in the legend. Each is drawn in a unit square.
import { scatter } from "../words.js";
import { blob } from "./figures.js";

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {(salt: number) => number} luck The same for the same tile and salt.
 * @property {(dx: number, dy: number) => string} beside A neighbour's label.
 */
/** @typedef {{ground: string, detail?: (brush: Brush) => void, above?: (brush: Brush) => void}} Look */

const GRASS = "#93b262";
const FLOOR = "#d9b98a";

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

/** @param {Brush} brush */
const tufts = (brush) => specks(brush, ["#84a555", "#a3c070"], 4, 0.03, 0.08);
/** @param {Brush} brush */
const cobbles = (brush) => {
  for (let i = 0; i < 4; i++)
    patches(brush, `hsl(38 18% ${71 + 7 * brush.luck(i)}%)`, [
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
  grass: { ground: GRASS, detail: tufts },
  flowers: {
    ground: GRASS,
    detail: (brush) => specks(brush, ["#fff6e0", "#f4cf4e", "#e58aa4", "#6f9446"], 7, 0.06, 0.06),
  },
  field: {
    ground: "#a5804d",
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
    ground: "#bdb5a3",
    detail: (brush) => specks(brush, ["#a39b89", "#d3ccbc"], 6, 0.06, 0.04),
  },
  road: {
    ground: "#dcc594",
    detail(brush) {
      specks(brush, ["#c9b07c", "#e8d6ac"], 3, 0.07, 0.04);
      edges(brush, ["road", "bridge", "square", "door", ""], "#b9b479", 0.1);
    },
  },
  square: { ground: "#aaa18f", detail: cobbles },
  bridge: {
    ground: "#b88a56",
    detail(brush) {
      patches(brush, "#0002", [0.3, 0, 0.04, 1], [0.63, 0, 0.04, 1], [0.96, 0, 0.04, 1]);
      edges(brush, ["bridge", "road", "grass"], "#6d4a2a", 0.13);
    },
  },
  water: {
    ground: "#6aa5c4",
    detail(brush) {
      edges(brush, ["water", "bridge", ""], "#a9d0d6", 0.12);
      specks(brush, ["#8cbdd4", "#5e99ba"], 2, 0.18, 0.03);
    },
  },
  floor: { ground: FLOOR, detail: planks },
  door: {
    ground: FLOOR,
    detail: (brush) => patches(brush, "#8a5a33", [0, 0.1, 0.12, 0.8], [0.88, 0.1, 0.12, 0.8]),
  },
  // Houses are seen with their roofs cut away, so a wall is a course of roof tiles.
  wall: {
    ground: "#a9553b",
    detail(brush) {
      for (let i = 0; i < 9; i++)
        patches(brush, `hsl(15 48% ${46 + 9 * brush.luck(i)}%)`, [
          (i % 3) / 3 + 0.02,
          Math.floor(i / 3) / 3 + 0.02,
          0.29,
          0.26,
        ]);
      edges(brush, ["wall"], "#5e3020", 0.08);
    },
    above: (brush) => brush.beside(0, 1) !== "wall" && patches(brush, "#0003", [0, 1, 1, 0.22]),
  },
  tree: {
    ground: GRASS,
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
    ground: "#a8a294",
    above({ context, luck }) {
      blob(context, "#6f6b62", 0.5, 0.55, 0.55, 0.47);
      blob(context, "#959085", 0.4 + 0.1 * luck(0), 0.42, 0.4, 0.3);
    },
  },
  well: {
    ground: "#aaa18f",
    detail: cobbles,
    above({ context }) {
      blob(context, "#6f6b62", 0.5, 0.5, 0.52);
      blob(context, "#3f7391", 0.5, 0.5, 0.32);
    },
  },
  stall: {
    ground: "#fbf2dc",
    detail: (brush) =>
      patches(brush, `hsl(${360 * brush.luck(0)} 55% 48%)`, [0, 0, 0.25, 1], [0.5, 0, 0.25, 1]),
    above: (brush) => patches(brush, "#0004", [0, 1, 1, 0.18]),
  },
};

/** Any other label gets a plain colour of its own. @param {{label?: string, solid?: boolean}} entry @returns {Look} */
export function lookOf({ label = "", solid }) {
  if (Object.hasOwn(LOOKS, label)) return LOOKS[label];
  return { ground: `hsl(${360 * scatter(label)} 20% ${solid ? 35 : 70}%)` };
}
