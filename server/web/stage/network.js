// A region without tiles, drawn as its places and links. A place with only one neighbour, such as a
// house on a lane, stands in a ring around that neighbour. Such clusters are ringed in the same way,
// and what is left is laid out by springs.
import { boundsOf, settle } from "../springs.js";
import { slab } from "./figures.js";

/** @typedef {import("../springs.js").Body & {id: string, name: string, size: number, neighbours: Set<Node>}} Node */

const RADIUS = 1.9;
/** Stands in for a place where there are none. */
const NOWHERE = "";
/** Fewer leaves than this are left to the springs, which keep them out of the way of roads. */
const RING_LEAST = 3;
const GAP = 1.5;
const SIGN_PIXELS = 24;
/** More would not fit in a URL. */
const PLACES_ASKED = 120;

/** Where each leaf stands from its hub, whose radius grows to hold them. @param {Node} hub @param {Node[]} leaves */
function ring(hub, leaves) {
  const spots = [];
  const left = leaves.toSorted((a, b) => a.radius - b.radius);
  const size = (left.at(-1)?.radius ?? 0) + GAP / 2;
  while (left.length) {
    const far = hub.radius + GAP + size;
    const round = left.splice(0, Math.floor(Math.PI / Math.asin(size / far)));
    for (const [nth, leaf] of round.entries()) {
      const angle = (2 * Math.PI * nth) / round.length + far;
      spots.push({ hub, leaf, x: far * Math.cos(angle), y: far * Math.sin(angle) });
    }
    hub.radius = far + size - GAP / 2;
  }
  return spots;
}

/** @param {Node[]} nodes */
function layOut(nodes) {
  const among = new Set(nodes);
  const near = new Map(
    nodes.map((node) => [node, [...node.neighbours].filter((one) => among.has(one))]),
  );
  const nearTo = (/** @type {Node} */ node) => near.get(node) ?? [];
  const spots = nodes.flatMap((hub) => {
    const leaves = nearTo(hub).filter((one) => nearTo(one).length === 1);
    return leaves.length < RING_LEAST ? [] : ring(hub, leaves);
  });
  if (!spots.length) {
    for (const node of nodes) node.radius += GAP / 2;
    settle(
      nodes,
      nodes.flatMap((a) =>
        nearTo(a)
          .filter((b) => a.id < b.id)
          .map((b) => ({ a, b })),
      ),
    );
    return;
  }
  for (const { leaf } of spots) among.delete(leaf);
  layOut([...among]);
  for (const { hub, leaf, x, y } of spots) Object.assign(leaf, { x: hub.x + x, y: hub.y + y });
}

/** @param {any} map @returns {import("./stage.js").Ground} */
export function networkOf(map) {
  const parents = new Map(map.places.map((/** @type {any} */ place) => [place.id, place.in]));
  /** @type {Map<string, Node>} */
  const roots = new Map();
  /** @param {string} id @param {string} name */
  const add = (id, name) =>
    roots.set(id, { id, name, x: NaN, y: NaN, radius: 0, size: 0, neighbours: new Set() });
  for (const { id, name } of map.places) if (!parents.get(id)) add(id, name);
  // A link that leaves the region ends at a signpost.
  const regionName = (/** @type {string} */ id) =>
    map.regions.find((/** @type {any} */ one) => one.id === id)?.name ?? id;
  for (const { from, to, fromRegion, toRegion } of map.links) {
    if (fromRegion !== map.region) add(from, `To ${regionName(fromRegion)}`);
    if (toRegion !== map.region) add(to, `To ${regionName(toRegion)}`);
  }
  if (!roots.size) add(NOWHERE, "No place in particular");
  /** @param {string | null} id @returns {Node | undefined} */
  const rootOf = (id) => (parents.get(id) ? rootOf(parents.get(id)) : roots.get(id ?? NOWHERE));
  /** @type {Node[][]} */
  const links = map.links
    .map((/** @type {any} */ link) => [rootOf(link.from), rootOf(link.to)])
    .filter((/** @type {Node[]} */ [a, b]) => a && b && a !== b);
  for (const [a, b] of links) {
    a.neighbours.add(b);
    b.neighbours.add(a);
  }
  const nodes = [...roots.values()].sort((a, b) => b.neighbours.size - a.neighbours.size);
  for (const node of nodes)
    node.radius = node.size = RADIUS * Math.sqrt(Math.max(1, node.neighbours.size / 3));
  layOut(nodes);
  // The larger a place's cluster, the further off it is named.
  const signs = nodes.map(({ name, x, y, size, radius }) => ({
    name,
    x,
    y: y - size,
    zoom: SIGN_PIXELS / radius,
  }));
  for (const node of nodes) node.radius = node.size;
  const roads = new Path2D();
  for (const [a, b] of links) {
    roads.moveTo(a.x, a.y);
    roads.lineTo(b.x, b.y);
  }

  return {
    bounds: boundsOf(nodes, 2),
    backdrop: "#9db872",
    draw(context, camera) {
      context.strokeStyle = "#e3cf9f";
      context.lineWidth = Math.max(0.6, 1 / camera.zoom);
      context.stroke(roads);
      for (const { x, y, size } of nodes.filter((node) => camera.sees(node, node.size))) {
        const box = (/** @type {number} */ half, down = 0) => [
          x - half,
          y - half + down,
          2 * half,
          2 * half,
        ];
        // Where many ways meet is drawn as a paved circle, and any other place as a house.
        const [rim, floor, corner] =
          size > RADIUS ? ["#a79d88", "#d6cdb9", size] : ["#b0603f", "#e6cfa2", 0.6];
        slab(context, "#0002", box(size, 0.22), corner);
        slab(context, rim, box(size), corner);
        slab(context, floor, box(size - 0.24), corner - 0.24);
      }
    },
    signs,
    inView(camera) {
      const apart = (/** @type {Node} */ { x, y }) => Math.hypot(x - camera.x, y - camera.y);
      const seen = nodes.filter((node) => node.id && camera.sees(node, node.size + GAP));
      const nearest = seen.sort((a, b) => apart(a) - apart(b)).slice(0, PLACES_ASKED);
      return { places: nearest.map(({ id }) => id) };
    },
    spotKey: (person) => rootOf(person.place)?.id ?? `walker ${person.id}`,
    spotOf({ place, doing }, t, nth, count) {
      const here = rootOf(place);
      // A sunflower's pattern, which packs tighter once the place is full.
      const far =
        here && count > 1
          ? Math.sqrt(nth + 0.5) * Math.min(0.6, (0.85 * here.size) / Math.sqrt(count))
          : 0;
      if (here)
        return {
          x: here.x + far * Math.cos(2.4 * nth),
          y: here.y + 0.2 + far * Math.sin(2.4 * nth),
        };
      const [from, to] = [rootOf(doing?.from), rootOf(doing?.to)];
      if (!from || !to) return null;
      const share = Math.min(1, (t - doing.start) / (doing.end - doing.start || 1));
      return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    },
    destinationAt: (point) =>
      nodes.find(({ x, y, size }) => Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) < size)
        ?.id || null,
  };
}
