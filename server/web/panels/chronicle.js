// What has happened, newest first.
import { h, labelled, offer, redraw } from "../dom.js";
import { dayOf, timeOfDay } from "../words.js";
import { hint, offerPeople, personLink } from "./parts.js";

const BEATS = 80;
const WEIGHTS = [
  ["0", "Everything"],
  ["0.3", "News"],
  ["0.5", "Trouble"],
  ["0.7", "Great events"],
];
/** The first that a beat has gives its sign. */
const SIGNS = [
  ["market:phase", "⌛"],
  ["born", "👶"],
  ["gone", "🕯️"],
  ["paired", "💞"],
  ["bree:feud", "⚔️"],
  ["harm:hurt", "🩹"],
  ["bree:escalated", "💢"],
  ["bree:mended", "🤝"],
  ["bree:grudge", "💢"],
  ["market:chat", "💬"],
  ["bree:start", "💬"],
  ["bree:end", "💬"],
  ["gossip:told", "👂"],
];

/**
 * A chat's line comes as one part, so its people's names are found in it.
 * @param {import("../app.js").App} app @param {any} beat @returns {{text: string, person?: string}[]}
 */
function partsOf(app, { parts, kinds, who, with: others }) {
  if (!kinds.includes("market:chat")) return parts;
  for (const person of [...who, ...others]) {
    const name = app.nameOf(person);
    parts = parts.flatMap((/** @type {any} */ part) =>
      part.person
        ? part
        : part.text
            .split(name)
            .flatMap((/** @type {string} */ text) => [{ text: name, person }, { text }])
            .slice(1),
    );
  }
  return parts;
}

/** @param {import("../app.js").App} app @param {any} beat @param {any} [newer] */
function beatView(app, beat, newer) {
  const sign = SIGNS.find(([kind]) => beat.kinds.includes(kind))?.[1];
  const words = partsOf(app, beat).map((part) =>
    part.person ? personLink(app, part.person, part.text, beat.entries[0]) : part.text,
  );
  return [
    (!newer || dayOf(newer.t) !== dayOf(beat.t)) &&
      h("li", { class: "day" }, `Day ${dayOf(beat.t)}`),
    h(
      "li",
      { class: beat.score >= 0.5 ? "beat weighty" : sign ? "beat" : "beat slight" },
      h("time", {}, timeOfDay(beat.t)),
      h("span", { class: "sign" }, sign),
      h("p", {}, words),
    ),
  ];
}

/** @type {import("../app.js").Panel} */
export default {
  id: "chronicle",
  title: "Chronicle",
  mount(app, element) {
    const [who, weight] = [0, 1].map(() => h("select", { onchange: () => app.choose() }));
    const list = h("ol", { class: "chronicle" });
    offer(weight, WEIGHTS);
    element.append(
      h("div", { class: "row" }, labelled("About", who), labelled("Weight", weight)),
      list,
    );
    return {
      async refresh() {
        offerPeople(app, who, "Anyone");
        // A large town's whole day is more than one screen needs.
        const since =
          !who.value && weight.value === "0" && app.role !== "player"
            ? Math.floor((app.scene.t - 30000 / (app.summary.people || 1)) / 10) * 10
            : null;
        const { beats } = await app.read("chronicle", {
          who: who.value || null,
          min: weight.value,
          limit: BEATS,
          since: since && Math.max(0, since),
        });
        beats.reverse();
        redraw(list, beats, () =>
          beats.length
            ? beats.map((/** @type {any} */ beat, /** @type {number} */ i) =>
                beatView(app, beat, beats[i - 1]),
              )
            : h("li", {}, hint("Nothing to tell yet.")),
        );
      },
    };
  },
};
