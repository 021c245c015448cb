// A region that has tiles. It is painted once, and copied to the canvas for each frame.
import { scatter } from "../words.js";
import { lookOf } from "./tiles.js";

const PICTURE_PIXELS = 3072;
const TILE_PIXELS = 48;
/** Below this many pixels to a tile, only its colour is painted. */
const DETAIL_PIXELS = 10;

/** @param {any} map @param {string[][]} rows */
function paint(map, rows) {
  const scale = Math.min(TILE_PIXELS, Math.floor(PICTURE_PIXELS / Math.max(map.width, map.height)));
  const picture = new OffscreenCanvas(map.width * scale, map.height * scale);
  const context = /** @type {any} */ (picture.getContext("2d"));
  const looks = new Map(Object.entries(map.legend).map(([sign, entry]) => [sign, lookOf(entry)]));
  /** @param {(look: import("./tiles.js").Look, brush: import("./tiles.js").Brush) => void} draw */
  const eachTile = (draw) =>
    rows.forEach((row, y) =>
      row.forEach((sign, x) => {
        context.setTransform(scale, 0, 0, scale, x * scale, y * scale);
        draw(looks.get(sign) ?? lookOf({}), {
          context,
          luck: (salt) => scatter(`${salt},${x},${y}`),
          beside: (dx, dy) => map.legend[rows[y + dy]?.[x + dx]]?.label ?? "",
        });
      }),
    );
  eachTile((look, brush) => {
    context.fillStyle = look.ground;
    context.fillRect(0, 0, 1, 1);
    if (scale >= DETAIL_PIXELS) look.detail?.(brush);
  });
  if (scale >= DETAIL_PIXELS) eachTile((look, brush) => look.above?.(brush));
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
    draw: (context) => context.drawImage(picture, 0, 0, map.width, map.height),
    signs: map.places
      .filter((/** @type {any} */ place) => place.position)
      .map((/** @type {any} */ { id, name, position: [x, y], size }) => {
        const width = size?.[0] ?? 1;
        return { id, name, x: x + width / 2, y: y - 0.55, room: width + 3 };
      }),
    spotKey: (person) => (person.path ? person.id : `${person.x},${person.y}`),
    spotOf(person, t, nth) {
      const [x, y] = person.path ? alongPath(person, t) : [person.x, person.y];
      const apart = 0.4 * Math.sqrt(nth);
      return { x: x + 0.5 + apart * Math.cos(2.4 * nth), y: y + 0.5 + apart * Math.sin(2.4 * nth) };
    },
    destinationAt(point) {
      const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
      return rows[y]?.[x] && !map.legend[rows[y][x]].solid ? [x, y, map.region] : null;
    },
  };
}
