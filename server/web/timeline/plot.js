// One figure of the census over time, with a parent's laid under it. The drawing is a unit square
// that CSS stretches, so it needs no redrawing when the page is resized.
import { h, svg } from "../dom.js";
import { momentText } from "../words.js";

/** @typedef {import("./series.js").Census} Census */

const SIZE = 1000;

/**
 * Round bounds that hold every value. Counts start at 0.
 * @param {number[]} values @param {boolean} isCount
 */
function rangeOf(values, isCount) {
  const most = Math.max(0, ...values);
  if (!isCount) {
    const low = Math.floor(Math.min(most, ...values) * 10) / 10;
    return [low, Math.max(Math.ceil(most * 10) / 10, low + 0.1)];
  }
  const step = Math.max(1, 10 ** Math.floor(Math.log10(most || 1)) / 2);
  return [0, (Math.floor(most / step) + 1) * step];
}

/**
 * `pick` gets the time under the pointer while it is held down.
 * @param {{key: string, title: string, digits: number}} figure @param {(t: number) => void} pick
 */
export function createPlot({ key, title, digits }, pick) {
  /** @param {number} [value] */
  const text = (value) =>
    value?.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) ??
    "–";
  const [area, parentLine, ownLine, forkMark, cursor] = [
    "area",
    "parent",
    "own",
    "fork",
    "cursor",
  ].map((name) => svg("path", { class: `timeline-${name}` }));
  const drawing = svg("svg", {
    viewBox: `0 0 ${SIZE} ${SIZE}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `${title} over time`,
  });
  drawing.append(area, forkMark, parentLine, ownLine, cursor);
  const [value, parentValue, high, low, first, last] = [
    "value",
    "other",
    "high",
    "low",
    "first",
    "last",
  ].map((name) => h("span", { class: `timeline-${name}` }));
  const element = h(
    "figure",
    { class: "timeline-plot" },
    h("figcaption", {}, h("span", {}, title), parentValue, value),
    high,
    low,
    drawing,
    first,
    last,
  );

  let span = [0, 1];
  /** @param {number} t */
  const x = (t) => (((t - span[0]) / (span[1] - span[0] || 1)) * SIZE).toFixed(1);
  /** @param {number} t */
  const upright = (t) => `M${x(t)} 0V${SIZE}`;

  drawing.onpointerdown = drawing.onpointermove = (event) => {
    if (!event.buttons) return;
    drawing.setPointerCapture(event.pointerId);
    const box = drawing.getBoundingClientRect();
    pick(span[0] + ((event.clientX - box.left) / box.width) * (span[1] - span[0]));
  };

  /** @param {{own: Census[], parent: Census[], forkedAt?: number}} series */
  function draw({ own, parent, forkedAt }) {
    const all = [...own, ...parent];
    const times = all.map((point) => point.t);
    span = [Math.min(...times), Math.max(...times)];
    const [least, most] = rangeOf(
      all.map((point) => point[key] ?? 0),
      !digits,
    );
    /** @param {Census} point */
    const y = (point) => ((1 - ((point[key] ?? 0) - least) / (most - least)) * SIZE).toFixed(1);
    /** @param {Census[]} points */
    const path = (points) =>
      points.map((point, i) => `${i ? "L" : "M"}${x(point.t)} ${y(point)}h0`).join("");
    ownLine.setAttribute("d", path(own));
    area.setAttribute("d", `${path(own)}V${SIZE}H${x(own[0].t)}z`);
    parentLine.setAttribute("d", path(parent));
    forkMark.setAttribute("d", forkedAt === undefined ? "" : upright(forkedAt));
    high.textContent = text(most);
    low.textContent = text(least);
    [first.textContent, last.textContent] = span.map(momentText);
  }

  /** @param {number} t @param {Census | null} own @param {Census | null} parent */
  function mark(t, own, parent) {
    cursor.setAttribute("d", upright(t));
    value.textContent = text(own?.[key]);
    parentValue.textContent = parent ? text(parent[key]) : "";
  }

  return { element, draw, mark };
}
