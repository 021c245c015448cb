// The social graph as a picture.
import { h, labelled, offer, redraw, svg } from "../dom.js";
import { personSearch } from "../search.js";
import { boundsOf, settle } from "../springs.js";
import { colourOf, signed } from "../words.js";
import { explainTie, whyTie } from "./beats.js";
import { card, chosenIfLiving, hint, personLink } from "./parts.js";

const NODES = 50;
/** The picture's width to its height, roughly. */
const TALL = 0.5;
const STRENGTHS = [
  ["0.4", "Strong ties"],
  ["0.2", "Most ties"],
  ["0.6", "The strongest"],
];

/** @param {any} edge */
const kindOf = ({ bond, grudge, regard }) =>
  grudge > 0.05 ? "grudge" : bond === "partner" ? "partner" : regard < 0 ? "dislike" : "like";

/** @param {import("../app.js").App} app @param {any[]} nodes @param {any[]} edges @param {Map<string, import("../springs.js").Body>} bodies */
function graphView(app, nodes, edges, bodies) {
  const bodyOf = (/** @type {string} */ id) =>
    /** @type {import("../springs.js").Body} */ (bodies.get(id));
  const all = nodes.map((node) => bodyOf(node.id));
  // Once placed they stay, so that the picture does not swim.
  if (all.some((body) => Number.isNaN(body.x)))
    settle(
      all,
      edges
        .filter((edge) => edge.regard > 0)
        .map((edge) => ({ a: bodyOf(edge.from), b: bodyOf(edge.to), pull: edge.regard / 3 })),
      TALL,
    );
  const { x, y, width, height } = boundsOf(all, 4);
  const line = (/** @type {any} */ edge) => {
    const [a, b] = [bodyOf(edge.from), bodyOf(edge.to)];
    const bend = `${(a.x + b.x) / 2 + (b.y - a.y) / 12} ${(a.y + b.y) / 2 + (a.x - b.x) / 12}`;
    return svg("path", {
      class: kindOf(edge),
      onclick: () => app.attempt(() => explainTie(app, edge.from, edge.to)),
      d: `M${a.x} ${a.y}Q${bend} ${b.x} ${b.y}`,
      "stroke-width": 0.4 + 2.2 * Math.max(Math.abs(edge.regard), edge.grudge),
    });
  };
  const dot = (/** @type {any} */ { id, name }) => {
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Enter" && app.select(id);
    return svg(
      "g",
      {
        transform: `translate(${bodyOf(id).x} ${bodyOf(id).y})`,
        role: "button",
        tabindex: 0,
        "data-key": id,
        "aria-label": name,
        onclick: () => app.select(id),
        onkeydown,
      },
      svg("circle", { r: 7, fill: colourOf(id) }),
      svg("text", { y: 19 }, name.split(" ")[0]),
    );
  };
  return svg(
    "svg",
    { class: "graph", viewBox: `${x} ${y} ${width} ${height}` },
    edges.map(line),
    nodes.map(dot),
  );
}

/** The chosen person's own ties, worst first. @param {import("../app.js").App} app @param {any[]} edges */
function listView(app, edges) {
  const own = edges
    .filter((edge) => edge.from === app.selected)
    .sort((a, b) => a.regard - b.regard);
  const row = (/** @type {any} */ { from, to, regard, bond }) =>
    h(
      "li",
      {},
      personLink(app, to),
      ` ${signed(regard)} `,
      h("span", { class: "chip" }, bond),
      whyTie(app, from, to),
    );
  return own.length > 0 && card("What they make of others", h("ul", {}, own.map(row)));
}

/** @type {import("../app.js").Panel} */
export default {
  id: "ties",
  title: "Ties",
  roles: ["admin", "viewer"],
  mount(app, element) {
    const bodies = new Map();
    const who = personSearch(app, "Around", { placeholder: "Everyone" });
    const least = h("select", { onchange: () => app.choose() });
    const [picture, list] = [h("div"), h("div")];
    let subject = "";
    offer(least, STRENGTHS);
    const key = h(
      "p",
      { class: "key" },
      ["like", "partner", "dislike", "grudge"].map((kind) => h("span", { class: kind }, kind)),
    );
    element.append(
      h("div", { class: "row" }, who.element, labelled("Show", least)),
      picture,
      key,
      list,
    );
    return {
      async refresh() {
        who.refresh();
        const wanted = JSON.stringify([app.selected, least.value]);
        if (wanted !== subject) bodies.clear();
        subject = wanted;
        const centre = await chosenIfLiving(app);
        const { nodes, edges, next } = await app.read("relations", {
          who: centre,
          min: least.value,
          limit: NODES,
        });
        const ids = new Set(nodes.map((/** @type {any} */ node) => node.id));
        const among = edges.filter(
          (/** @type {any} */ edge) => ids.has(edge.from) && ids.has(edge.to),
        );
        for (const id of ids) if (!bodies.has(id)) bodies.set(id, { x: NaN, y: NaN, radius: 23 });
        app.learnNames(nodes);
        redraw(list, [subject, among], () => listView(app, among));
        redraw(picture, [subject, nodes, among], () => [
          app.selected &&
            !centre &&
            hint(`${app.nameOf(app.selected)} is not living, so this is everyone.`),
          graphView(app, nodes, among, bodies),
          next && hint(`The first ${NODES} people. Choose one to see their own circle.`),
        ]);
      },
    };
  },
};
