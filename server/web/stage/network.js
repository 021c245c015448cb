// A region without tiles, drawn as its places and links. A place with only one neighbour, such as a
// house on a square, stands in a ring around that neighbour, and the rest are laid out by springs.
import { boundsOf, settle } from "../springs.js";
import { blob } from "./figures.js";

/** @typedef {import("../springs.js").Body & {id: string, name: string, neighbours: Set<Node>}} Node */

const RADIUS = 1.9;

/** Where the nth of a hub's leaves stands, from it. @param {number} nth @param {number} count */
function ringSpot(nth, count) {
  for (let ring = 1; ; nth -= 6 * ring, count -= 6 * ring, ring++) {
    const [angle, far] = [
      (2 * Math.PI * nth) / Math.min(count, 6 * ring) + ring / 2,
      2.7 * RADIUS * ring,
    ];
    if (nth < 6 * ring) return { x: far * Math.cos(angle), y: far * Math.sin(angle), far };
  }
}

/** @param {Node[]} nodes */
function layOut(nodes) {
  const hubOf = (/** @type {Node} */ node) => {
    const [only] = node.neighbours;
    return node.neighbours.size === 1 && only.neighbours.size > 2 ? only : node;
  };
  const hubs = nodes.filter((node) => hubOf(node) === node);
  const leaves = hubs.map((hub) => [...hub.neighbours].filter((one) => hubOf(one) === hub));
  hubs.forEach(
    (hub, i) =>
      (hub.radius =
        1.4 * RADIUS + (leaves[i].length && ringSpot(leaves[i].length - 1, leaves[i].length).far)),
  );
  settle(
    hubs,
    hubs.flatMap((a) =>
      [...a.neighbours].filter((b) => hubOf(b) === b && a.id < b.id).map((b) => ({ a, b })),
    ),
  );
  hubs.forEach((hub, i) =>
    leaves[i].forEach((leaf, nth) => {
      const { x, y } = ringSpot(nth, leaves[i].length);
      Object.assign(leaf, { x: hub.x + x, y: hub.y + y });
    }),
  );
  for (const node of nodes) node.radius = RADIUS;
}

/** @param {any} map @returns {import("./stage.js").Ground} */
export function networkOf(map) {
  const parents = new Map(map.places.map((/** @type {any} */ place) => [place.id, place.in]));
  /** @type {Map<string, Node>} */
  const roots = new Map();
  for (const { id, name } of map.places)
    if (!parents.get(id))
      roots.set(id, { id, name, x: NaN, y: NaN, radius: RADIUS, neighbours: new Set() });
  /** @param {string} id @returns {Node | undefined} */
  const rootOf = (id) => (parents.get(id) ? rootOf(parents.get(id)) : roots.get(id));
  const roads = new Path2D();
  const links = map.links
    .map((/** @type {any} */ link) => [roots.get(link.from), roots.get(link.to)])
    .filter((/** @type {Node[]} */ [a, b]) => a && b);
  for (const [a, b] of links) {
    a.neighbours.add(b);
    b.neighbours.add(a);
  }
  const nodes = [...roots.values()];
  layOut(nodes);
  for (const [a, b] of links) {
    roads.moveTo(a.x, a.y);
    roads.lineTo(b.x, b.y);
  }
  const bounds = boundsOf(nodes, 2);

  return {
    bounds,
    draw(context) {
      context.fillStyle = "#93b262";
      context.fillRect(bounds.x, bounds.y, bounds.width, bounds.height);
      context.strokeStyle = "#dcc594";
      context.lineWidth = 0.45;
      context.stroke(roads);
      context.strokeStyle = "#a9553b";
      context.lineWidth = 0.2;
      for (const { x, y } of nodes) {
        blob(context, "#e6cfa2", x, y, RADIUS);
        context.stroke();
      }
    },
    signs: nodes.map(({ id, name, x, y }) => ({ id, name, x, y: y - RADIUS, room: 3 * RADIUS })),
    spotKey: (person) => rootOf(person.place)?.id ?? person.id,
    spotOf({ place, doing }, t, nth) {
      const here = rootOf(place);
      // A sunflower's pattern, which packs tighter as the crowd grows.
      const far = RADIUS * 0.9 * Math.sqrt(1 - 6 / (6 + nth));
      if (here)
        return {
          x: here.x + far * Math.cos(2.4 * nth),
          y: here.y + 0.2 + far * Math.sin(2.4 * nth),
        };
      const [from, to] = [rootOf(doing?.from), rootOf(doing?.to)];
      if (!from || !to) return null;
      const share = Math.min(1, (t - doing.start) / (doing.end - doing.start));
      return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    },
    destinationAt: (point) =>
      nodes.find(({ x, y }) => Math.hypot(x - point.x, y - point.y) < RADIUS)?.id ?? null,
  };
}
