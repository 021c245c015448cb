// A region that has tiles. It is painted once, and copied to the canvas for each frame.
import { scatter } from "../words.js";
import { CLAY, furnish, roofOf } from "./rooms.js";
import { lookOf } from "./tiles.js";

const PICTURE_PIXELS = 3072;
const TILE_PIXELS = 48;
/** Below this many pixels to a tile, only its colour is painted. */
const DETAIL_PIXELS = 10;
/** Tiles of country that are painted around the region, fading into the backdrop. */
const MARGIN = 8;
const BACKDROP = "#2c3f2b";
/** The pixels to a tile from which places are named. */
const SIGN_ZOOM = 11;

/**
 * Gives the legend's entry for any tile. Beyond the edge, rivers and roads run on through a wood.
 * @param {any} map @param {string[][]} rows @returns {(x: number, y: number) => any}
 */
const entriesOf = (map, rows) => (x, y) => {
  const [nearX, nearY] = [
    Math.max(0, Math.min(x, map.width - 1)),
    Math.max(0, Math.min(y, map.height - 1)),
  ];
  const entry = map.legend[rows[nearY][nearX]];
  if ((x === nearX && y === nearY) || ["water", "road"].includes(entry.label)) return entry;
  return { label: scatter(`${x},${y}`) < 0.62 ? "tree" : "grass" };
};

/** The roof over each tile that borders a place, by "x,y". @param {any[]} places */
function roofsOf(places) {
  const roofs = new Map();
  for (const place of places) {
    const [[left, top], [width, height], roof] = [
      place.position,
      place.size ?? [1, 1],
      roofOf(place),
    ];
    for (let y = top - 1; y <= top + height; y++)
      for (let x = left - 1; x <= left + width; x++) roofs.set(`${x},${y}`, roof);
  }
  return roofs;
}

/** @param {CanvasRenderingContext2D} context @param {any} map */
function fadeMargin(context, { width, height }) {
  for (const [x0, y0, x1, y1] of [
    [0, 0, -MARGIN, 0],
    [0, 0, 0, -MARGIN],
    [width, 0, width + MARGIN, 0],
    [0, height, 0, height + MARGIN],
  ]) {
    const fade = context.createLinearGradient(x0, y0, x1, y1);
    fade.addColorStop(0, `${BACKDROP}00`);
    fade.addColorStop(0.2, `${BACKDROP}70`);
    fade.addColorStop(0.95, BACKDROP);
    context.fillStyle = fade;
    context.fillRect(-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
  }
}

/** @param {any} map @param {string[][]} rows */
function paint(map, rows) {
  const [width, height] = [map.width + 2 * MARGIN, map.height + 2 * MARGIN];
  const scale = Math.min(TILE_PIXELS, Math.floor(PICTURE_PIXELS / Math.max(width, height)));
  const picture = new OffscreenCanvas(width * scale, height * scale);
  const context = /** @type {any} */ (picture.getContext("2d"));
  const entryAt = entriesOf(map, rows);
  /** @param {number} x @param {number} y */
  const goTo = (x, y) =>
    context.setTransform(scale, 0, 0, scale, (x + MARGIN) * scale, (y + MARGIN) * scale);
  /** @param {(look: import("./tiles.js").Look, x: number, y: number) => void} draw */
  function eachTile(draw) {
    for (let y = -MARGIN; y < map.height + MARGIN; y++)
      for (let x = -MARGIN; x < map.width + MARGIN; x++) {
        goTo(x, y);
        draw(lookOf(entryAt(x, y)), x, y);
      }
  }
  const detailed = scale >= DETAIL_PIXELS;
  eachTile((look) => {
    context.fillStyle = (detailed && look.under) || look.colour;
    context.fillRect(0, 0, 1, 1);
  });
  if (detailed) {
    const rooms = map.places.filter(
      (/** @type {any} */ { position }) =>
        position && entryAt(position[0], position[1]).label === "floor",
    );
    const roofs = roofsOf(rooms);
    for (const layer of /** @type {const} */ (["bank", "bed", "detail", "above"]))
      eachTile((look, x, y) =>
        look[layer]?.({
          context,
          roof: roofs.get(`${x},${y}`) ?? CLAY,
          luck: (salt) => scatter(`${salt},${x},${y}`),
          beside: (dx, dy) => entryAt(x + dx, y + dy).label ?? "",
        }),
      );
    for (const place of rooms) {
      goTo(place.position[0], place.position[1]);
      furnish(context, place);
    }
  }
  goTo(0, 0);
  fadeMargin(context, map);
  return picture;
}

/** Between the two tiles of their path whose times enclose `t`. @param {any} walker @param {number} t */
function alongPath({ path, times }, t) {
  const next = times.findIndex((/** @type {number} */ time) => time > t);
  if (next <= 0) return path.at(next);
  const share = (t - times[next - 1]) / (times[next] - times[next - 1]);
  return path[next - 1].map(
    (/** @type {number} */ from, /** @type {number} */ axis) =>
      from + (path[next][axis] - from) * share,
  );
}

/** @param {any} map @returns {import("./stage.js").Ground} */
export function terrainOf(map) {
  const rows = map.tiles.map((/** @type {string} */ row) => [...row]);
  const picture = paint(map, rows);
  return {
    bounds: { x: 0, y: 0, width: map.width, height: map.height },
    backdrop: BACKDROP,
    draw: (context) =>
      context.drawImage(picture, -MARGIN, -MARGIN, map.width + 2 * MARGIN, map.height + 2 * MARGIN),
    signs: map.places
      .filter((/** @type {any} */ place) => place.position)
      .map((/** @type {any} */ { name, position: [x, y], size }) => ({
        name,
        x: x + (size?.[0] ?? 1) / 2,
        y: y - (map.legend[rows[y - 1]?.[x]]?.label === "stall" ? 1.45 : 0.75),
        zoom: SIGN_ZOOM,
      })),
    inView({ x, y, zoom, canvas }) {
      const [dx, dy] = [canvas.clientWidth, canvas.clientHeight].map((side) => side / zoom / 2 + 4);
      return { box: [x - dx, y - dy, x + dx, y + dy].map(Math.round) };
    },
    spotKey: (person) => (person.path ? person.id : `${person.x},${person.y}`),
    spotOf(person, t, nth, count) {
      const [x, y] = person.path ? alongPath(person, t) : [person.x, person.y];
      const apart = count > 1 ? 0.4 * Math.sqrt(nth + 0.5) : 0;
      return { x: x + 0.5 + apart * Math.cos(2.4 * nth), y: y + 0.5 + apart * Math.sin(2.4 * nth) };
    },
    destinationAt(point) {
      const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
      return rows[y]?.[x] && !map.legend[rows[y][x]].solid ? [x, y, map.region] : null;
    },
  };
}
