// The world's kinds of exchange, and the ids that it gives as reasons, in words.
import { spaced } from "../words.js";

/** @typedef {import("../app.js").App} App */

/** @type {WeakMap<object, any[]>} */
const kindsByWorld = new WeakMap();

/** @param {App} app @returns {Promise<any[]>} */
export async function kindsOf(app) {
  const { world } = app;
  if (!kindsByWorld.has(world)) kindsByWorld.set(world, await app.look("bree.kinds"));
  return kindsByWorld.get(world) ?? [];
}

/** @type {Record<string, string>} */
const SOURCES = { saw: "seeing", heard: "hearing of" };

/** How an exchange went. @type {Record<string, string>} */
export const WENT = {
  warm: "warmly",
  good: "well",
  fine: "well enough",
  awkward: "awkwardly",
  sour: "sourly",
  row: "very badly",
};

/** Gives a function that words a reason: "seeing an argument", for saw:argue. @param {App} app */
export async function reasonsOf(app) {
  const kinds = await kindsOf(app);
  const label = (/** @type {string} */ id) => kinds.find((kind) => kind.id === id)?.label;
  return (/** @type {string | null} */ id) => {
    if (!id) return "something untold";
    const [, head, tail] = id.match(/^(\w+):(\w+)$/) ?? [];
    if (!head) return label(id) ?? spaced(id);
    if (head in SOURCES) return `${SOURCES[head]} ${label(tail) ?? `the ${spaced(tail)}`}`;
    const how = tail in WENT ? `that went ${WENT[tail]}` : `(${spaced(tail)})`;
    return `${label(head) ?? spaced(head)} ${how}`;
  };
}
