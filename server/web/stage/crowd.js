// Where each person and bubble is drawn. People glide to where the scene has them.

/** @typedef {import("./stage.js").Point} Point */
/** @typedef {Point & {person: any, walking: boolean}} Figure */
/** @typedef {Point & {message?: string}} Bubble */

/** @template T @param {T[]} all @param {(one: T) => string} keyOf */
function groups(all, keyOf) {
  /** @type {Map<string, T[]>} */
  const found = new Map();
  for (const one of all) {
    const key = keyOf(one);
    if (!found.get(key)?.push(one)) found.set(key, [one]);
  }
  return [...found.values()];
}

/** @param {Point[]} all */
const middleOf = (all) => ({
  x: all.reduce((sum, one) => sum + one.x, 0) / all.length,
  y: all.reduce((sum, one) => sum + one.y, 0) / all.length,
});

/**
 * @param {Map<string, Figure>} figures As they were drawn, `seconds` ago. @param {number} seconds
 * @param {import("./stage.js").Ground} ground @param {any[]} people @param {number} t
 */
export function moved(figures, seconds, ground, people, t) {
  const ease = 1 - Math.exp(-12 * seconds);
  /** @type {Map<string, Figure>} */
  const next = new Map();
  for (const together of groups(people, ground.spotKey))
    together.forEach((person, nth) => {
      const spot = ground.spotOf(person, t, nth, together.length);
      if (!spot) return;
      const from = figures.get(person.id) ?? spot;
      const [dx, dy] = [spot.x - from.x, spot.y - from.y];
      next.set(person.id, {
        person,
        walking: Math.hypot(dx, dy) > 0.02,
        x: from.x + dx * ease,
        y: from.y + dy * ease,
      });
    });
  return next;
}

/** The middle of the most crowded part. @param {Map<string, Figure>} figures */
export function busiest(figures) {
  const squares = groups(
    [...figures.values()],
    ({ x, y }) => `${Math.round(x / 12)},${Math.round(y / 12)}`,
  );
  return middleOf(squares.reduce((most, one) => (one.length > most.length ? one : most)));
}

/**
 * One for each exchange, and for each chat that would not lie on another's.
 * @param {Map<string, Figure>} figures @param {any[]} chats
 */
export function bubblesOf(figures, chats) {
  const talking = [...figures.values()].filter((one) => one.person.exchange);
  /** @type {Bubble[]} */
  const bubbles = groups(talking, (one) => one.person.exchange).map(middleOf);
  for (const { a, b, x, y, message } of chats.toReversed()) {
    // Off the tiles a chat has no spot of its own, and shows for as long as the two stay together.
    const [one, other] = [figures.get(a), figures.get(b)];
    const together = one?.person.place && one.person.place === other?.person.place;
    const at =
      x !== null ? { x: x + 0.5, y: y + 0.5 } : one && other && together && middleOf([one, other]);
    if (at && !bubbles.some((each) => Math.hypot(each.x - at.x, each.y - at.y) < 1.1))
      bubbles.push({ ...at, message });
  }
  return bubbles;
}
