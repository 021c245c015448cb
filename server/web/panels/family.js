// A family tree: a generation to a row, and a line from each child to their parents.
import { h, svg } from "../dom.js";
import { card, personLink } from "./parts.js";

const GENERATIONS = 3;
/** In pixels: the room that a member has, and the height of their box. */
const [COLUMN, ROW, BOX] = [104, 92, 62];

/** Orders a row by where its members' kin stand in the row beside it, so that few lines cross. @param {any[]} row @param {any[]} beside */
function alignedWith(row, beside) {
  /** @param {any} one */
  const place = (one) =>
    beside.findIndex((kin) => one.parents.includes(kin.id) || kin.parents.includes(one.id));
  return row.toSorted((a, b) => place(a) - place(b));
}

/** The eldest generation first. @param {any} family @returns {any[][]} */
function rowsOf(family) {
  const rows = [[...family.siblings, family, ...family.partners]];
  for (let step = 1; step <= GENERATIONS; step++) {
    const of = (/** @type {any[]} */ all) => all.filter((one) => one.generation === step);
    rows.unshift(alignedWith(of(family.ancestors), rows[0]));
    rows.push(alignedWith(of(family.descendants), rows[rows.length - 1]));
  }
  return rows.filter((row) => row.length);
}

/** @param {any} family @param {any} one */
function noteOn(family, one) {
  const tie = family.partners.includes(one)
    ? one.current
      ? "partner"
      : "former partner"
    : family.siblings.includes(one) && "sibling";
  return [tie, one.gone ? "gone" : String(Math.floor(one.age))].filter(Boolean).join(", ");
}

/** What the tree shows, which changes far less often than the ages in `family`. @param {any} family */
export const familyLayout = (family) => {
  const rows = rowsOf(family);
  const widest = Math.max(...rows.map((row) => row.length));
  const members = rows.flatMap((row, depth) =>
    row.map((one, i) => ({
      id: one.id,
      name: one.name,
      parents: one.parents,
      note: noteOn(family, one),
      isSelf: one === family,
      isPartner: family.partners.includes(one),
      x: ((widest - row.length + 1) / 2 + i) * COLUMN,
      y: depth * ROW,
    })),
  );
  return { members, width: widest * COLUMN, height: (rows.length - 1) * ROW + BOX };
};

/** @param {import("../app.js").App} app @param {ReturnType<typeof familyLayout>} layout */
export function familyTree(app, { members, width, height }) {
  const self = members.find((one) => one.isSelf);
  if (!self || members.length < 2) return null;
  const parentsOf = (/** @type {any} */ child) =>
    members.filter((one) => child.parents.includes(one.id));
  const descents = members.flatMap((child) =>
    parentsOf(child).map(({ x, y }) => {
      const middle = (y + BOX + child.y) / 2;
      return svg("path", {
        d: `M${x} ${y + BOX}C${x} ${middle} ${child.x} ${middle} ${child.x} ${child.y}`,
      });
    }),
  );
  const pairings = members
    .filter((one) => one.isPartner)
    .map(({ x, y }) => svg("path", { class: "partner", d: `M${self.x} ${y + BOX / 2}H${x}` }));
  const boxes = members.map((one) => {
    const parents = parentsOf(one).map(({ name }) => name);
    return h(
      "span",
      {
        class: one.isSelf ? "member self" : "member",
        title: parents.length ? `${one.name}, child of ${parents.join(" and ")}` : one.name,
        style: { left: `${one.x}px`, top: `${one.y}px`, height: `${BOX}px` },
      },
      personLink(app, one.id, one.name, "family"),
      h("small", {}, one.note),
    );
  });
  const lines = svg("svg", { width, height, "aria-hidden": "true" }, descents, pairings);
  const tree = h("div", { class: "tree" }, h("div", {}, lines, boxes));
  requestAnimationFrame(() => (tree.scrollLeft = self.x - tree.clientWidth / 2));
  return card("Family", tree);
}
