// The social graph as a picture.
import { h, labelled, offer, redraw, svg } from "../dom.js";
import { boundsOf, settle } from "../springs.js";
import { colourOf } from "../words.js";
import { hint, offerPeople } from "./parts.js";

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

/** @type {import("../app.js").Panel} */
export default {
  id: "ties",
  title: "Ties",
  roles: ["admin", "viewer"],
  mount(app, element) {
    const bodies = new Map();
    const anew = () => {
      bodies.clear();
      app.choose();
    };
    const [who, least] = [0, 1].map(() => h("select", { onchange: anew }));
    const picture = h("div");
    offer(least, STRENGTHS);
    const key = h(
      "p",
      { class: "key" },
      ["like", "partner", "dislike", "grudge"].map((kind) => h("span", { class: kind }, kind)),
    );
    element.append(
      h("div", { class: "row" }, labelled("Around", who), labelled("Show", least)),
      picture,
      key,
    );
    return {
      async refresh() {
        offerPeople(app, who, "Everyone");
        const { nodes, edges, next } = await app.read("relations", {
          who: who.value || null,
          min: least.value,
          limit: NODES,
        });
        const ids = new Set(nodes.map((/** @type {any} */ node) => node.id));
        const among = edges.filter(
          (/** @type {any} */ edge) => ids.has(edge.from) && ids.has(edge.to),
        );
        for (const id of ids) if (!bodies.has(id)) bodies.set(id, { x: NaN, y: NaN, radius: 23 });
        redraw(picture, [who.value, nodes, among], () => [
          graphView(app, nodes, among, bodies),
          next && hint(`The first ${NODES} people. Choose one to see their own circle.`),
        ]);
      },
    };
  },
};
