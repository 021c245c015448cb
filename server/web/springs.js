// Lays out a graph: nodes push each other apart, and links pull like springs.

/** @typedef {{x: number, y: number, radius: number}} Body */

/** About how many pairs may be weighed in all, so that a large graph takes no longer. */
const WORK = 2e7;
const ROUNDS = 300;

/**
 * Moves the bodies. One whose `x` is NaN starts on a spiral, so the result is the same every time.
 * @param {Body[]} bodies @param {{a: Body, b: Body, pull?: number}[]} links
 * @param {number} [shape] Above 1 they spread sideways, and below it upwards.
 */
export function settle(bodies, links, shape = 1.6) {
  bodies.forEach((body, i) => {
    const far = 2 * body.radius * Math.sqrt(i + 0.5);
    if (Number.isNaN(body.x))
      Object.assign(body, { x: far * Math.cos(2.4 * i), y: far * Math.sin(2.4 * i) });
  });
  const rounds = Math.min(ROUNDS, Math.floor(WORK / bodies.length ** 2));
  for (let round = 0; round < rounds; round++) {
    const heat = 1 - round / rounds;
    for (const { a, b, pull = 1 } of links)
      shift(a, b, (apart, touching) => 0.2 * pull * heat * (touching * 1.2 - apart));
    bodies.forEach((a, i) => {
      Object.assign(a, { x: a.x * (1 - (0.02 / shape) * heat), y: a.y * (1 - 0.02 * heat) });
      for (let j = 0; j < i; j++)
        shift(
          a,
          bodies[j],
          (apart, touching) =>
            Math.max(touching - apart, 0) / 2 +
            (0.06 * heat * touching ** 3) / (apart + touching) ** 2,
        );
    });
  }
}

/** Moves each away from the other by so much. @param {Body} a @param {Body} b @param {(apart: number, touching: number) => number} by */
function shift(a, b, by) {
  const [dx, dy] = [a.x - b.x || 0.01, a.y - b.y];
  const apart = Math.sqrt(dx * dx + dy * dy);
  const share = by(apart, a.radius + b.radius) / apart;
  a.x += dx * share;
  a.y += dy * share;
  b.x -= dx * share;
  b.y -= dy * share;
}

/** The box around them all. @param {Body[]} bodies @param {number} margin */
export function boundsOf(bodies, margin) {
  const reach = (/** @type {(body: Body) => number} */ edge) =>
    bodies.reduce((most, body) => Math.max(most, edge(body) + body.radius), 0) + margin;
  const [left, top] = [reach((body) => -body.x), reach((body) => -body.y)];
  return {
    x: -left,
    y: -top,
    width: left + reach((body) => body.x),
    height: top + reach((body) => body.y),
  };
}
