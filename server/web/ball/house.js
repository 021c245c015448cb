// The house as a tree of rooms, and the way from one to another.
import { h } from "../dom.js";

/** @typedef {import("./ball.js").Scene} Scene */
/** @typedef {import("./ball.js").Way} Way */

/** @param {Way[]} house @param {string} room */
const waysFrom = (house, room) =>
  house.flatMap((link) =>
    link.from === room
      ? [{ ...link }]
      : link.to === room && !link.oneWay
        ? [{ ...link, to: link.from }]
        : [],
  );

/**
 * For each room that can be reached by `passes`, the link that first leads there.
 * @param {Way[]} house @param {string} start @param {(way: Way) => boolean} [passes]
 */
function spread(house, start, passes = () => true) {
  /** @type {Map<string, Way | null>} */
  const reached = new Map([[start, null]]);
  for (const room of reached.keys())
    for (const way of waysFrom(house, room))
      if (!reached.has(way.to) && passes(way)) reached.set(way.to, { ...way, from: room });
  return reached;
}

/** @param {Scene} scene @param {string} flag */
const believesOpen = (scene, flag) =>
  scene.knows.some(({ fact }) => fact === `flag-set(Flag::${flag})`);
/** @param {Scene} scene @param {Way} way */
const seemsShut = (scene, way) =>
  (way.locked && !scene.you.items.includes(way.locked)) ||
  (way.closed && !believesOpen(scene, way.closed));

/**
 * The rooms to pass through. With no way that seems open, it leads up to the door that is not.
 * @param {Scene} scene @param {string} to
 */
export function route(scene, to) {
  const open = spread(scene.house, scene.room.id, (way) => !seemsShut(scene, way));
  const reached = open.has(to) ? open : spread(scene.house, scene.room.id);
  const rooms = [to];
  for (let way = reached.get(to); way && way.from !== scene.room.id; way = reached.get(way.from))
    rooms.unshift(way.from);
  return rooms;
}

/** @param {Scene} scene @param {(room: string) => unknown} go */
export function houseView(scene, go) {
  const twoWay = scene.house.map((link) => ({ ...link, oneWay: false }));
  const drawn = new Set();
  /** @param {string} room @param {Map<string, Way | null>} tree @returns {HTMLElement} */
  function branch(room, tree) {
    const way = tree.get(room);
    const shut = way && seemsShut(scene, way) && (way.locked ? "locked" : "closed");
    const here = room === scene.room?.id;
    const beyond = [...tree.keys()].filter((next) => tree.get(next)?.from === room);
    drawn.add(room);
    return h(
      "li",
      {},
      h(
        "button",
        {
          "data-key": `room ${room}`,
          "aria-current": here && "location",
          disabled: !scene.turn,
          onclick: () => here || go(room),
        },
        scene.names.Location[room] ?? room,
        shut && h("small", {}, shut),
      ),
      beyond.length > 0 &&
        h(
          "ul",
          {},
          beyond.map((next) => branch(next, tree)),
        ),
    );
  }
  const trees = [];
  for (const { from } of scene.house)
    if (!drawn.has(from)) trees.push(branch(from, spread(twoWay, from)));
  return [h("h2", {}, "The house"), h("ul", { class: "rooms" }, trees)];
}
