// A person's sheet.
import { h, labelled, redraw } from "../dom.js";
import { momentText, signed, spaced } from "../words.js";
import { familyTree } from "./family.js";
import { barChart, card, hint, offerPeople, personLink, portrait } from "./parts.js";

/** @typedef {import("../app.js").App} App */

/** @type {Record<string, string>} */
const LAYERS = {
  need: "by choice",
  routine: "by their routine",
  job: "for their job",
  story: "as directed",
  idle: "with nothing better to do",
};
const LISTED = 5;
const MOOD_FULL = 0.5;

/** Less than these is not worth a line. */
const [SLIGHT_MOOD, SLIGHT_REGARD] = [0.005, 0.05];

/** @param {number} level */
const pressure = (level) => (level > 0.85 ? "bad" : level > 0.5 ? "uneasy" : "well");

/** @param {Record<string, number>} levels From 0 to 1. @param {(level: number) => string} [tone] */
const meters = (levels, tone = () => "plain") =>
  h(
    "dl",
    { class: "bars" },
    Object.entries(levels).map(([name, level]) => [
      h("dt", {}, spaced(name)),
      h(
        "dd",
        {},
        h(
          "span",
          { class: "meter" },
          h("span", { class: tone(level), style: { width: `${100 * level}%` } }),
        ),
        level.toFixed(2),
      ),
    ]),
  );

/** @param {App} app @param {any} sheet */
function doingCard(app, { id, doing, picked, status }) {
  const placeName = (/** @type {string} */ place) =>
    app.map.places.find((/** @type {any} */ one) => one.id === place)?.name ?? place;
  const what =
    app.scene.people.find((/** @type {any} */ one) => one.id === id)?.label ??
    spaced(doing?.action ?? "waiting");
  if (!doing) return card("Doing", h("p", {}, status));
  const text =
    doing.kind === "travel"
      ? `Walking${doing.to ? ` to ${placeName(doing.to)}` : ""}${doing.action ? `, for ${what}` : ""}`
      : `${what}${doing.place ? ` at ${placeName(doing.place)}` : ""}`;
  const factors = (picked?.parts ?? [])
    .map((/** @type {[string, number]} */ [name, value]) => `${name} ${value.toFixed(2)}`)
    .join(" × ");
  return card(
    "Doing",
    h("p", { class: "sentence" }, doing.layer ? `${text}, ${LAYERS[doing.layer]}.` : `${text}.`),
    factors && hint(`Weighed as ${factors}`),
  );
}

/** @param {App} app @param {string} title @param {any[]} all */
function tiesCard(app, title, all = []) {
  const ties = all.filter((tie) => Math.abs(tie.regard) >= SLIGHT_REGARD);
  const reasons = (/** @type {any[]} */ why = []) =>
    why.map((one) => `${spaced(one.why)} ${signed(one.by)}`).join(", ");
  return (
    ties.length > 0 &&
    card(
      title,
      h(
        "ul",
        {},
        ties
          .slice(0, LISTED)
          .map((tie) =>
            h(
              "li",
              {},
              personLink(app, tie.id, tie.name, title),
              ` ${signed(tie.regard)} `,
              h("span", { class: "chip" }, tie.bond),
              hint(reasons(tie.why)),
            ),
          ),
      ),
    )
  );
}

/** @param {string} title @param {any[] | undefined} items @param {(item: any) => import("../dom.js").Child} view */
const listCard = (title, items, view) =>
  Boolean(items?.length) &&
  card(
    title,
    h(
      "ul",
      {},
      items?.slice(0, LISTED).map((item) => h("li", {}, view(item))),
    ),
  );

/** @param {App} app @param {any} sheet @param {any} family */
function sheetView(app, sheet, family) {
  const facts = [
    sheet.age !== undefined && `${Math.floor(sheet.age)}, ${sheet.stage}`,
    sheet.profession,
    sheet.manner,
    sheet.emotion && `feeling ${sheet.emotion}`,
  ];
  const find = () => app.attempt(() => app.find(sheet.id));
  const heading = h(
    "header",
    {},
    portrait(sheet.id),
    h("div", {}, h("h2", {}, sheet.name), hint(facts.filter(Boolean).join(" · "))),
    sheet.status === "active" &&
      h("button", { "data-key": "find", title: "Show on the map", onclick: find }, "Find"),
  );
  if (!sheet.status) return [heading, hint("Out of sight.")];
  if (!sheet.needs && sheet.status === "active") return [heading, doingCard(app, sheet)];
  if (!sheet.needs)
    return [
      heading,
      sheet.status === "gone" && hint("Gone for good."),
      family && familyTree(app, family),
    ];
  const memories = sheet.memories?.toSorted(
    (/** @type {any} */ a, /** @type {any} */ b) => b.strength - a.strength,
  );
  const causes = sheet.moodCauses
    .slice(1)
    .filter((/** @type {any} */ one) => Math.abs(one.by) >= SLIGHT_MOOD);
  return [
    heading,
    doingCard(app, sheet),
    Object.keys(sheet.needs).length > 0 &&
      card("Needs", meters(sheet.needs, pressure), hint("A full bar is a pressing need.")),
    card(
      "Mood",
      meters({ mood: sheet.mood }, (mood) => pressure(1 - mood)),
      meters({ stress: sheet.stress }, pressure),
      causes.length > 0 && hint("What moves it"),
      barChart(
        causes.map((/** @type {any} */ one) => [spaced(one.why), one.by]),
        MOOD_FULL,
      ),
    ),
    tiesCard(app, "Friends", sheet.likes),
    tiesCard(app, "Dislikes", sheet.dislikes),
    listCard("Grudges", sheet.grudges, (one) => [
      personLink(app, one.against, one.name, "grudge"),
      ` ${one.strength.toFixed(2)}`,
      one.why && hint(`over: ${spaced(one.why)}`),
    ]),
    listCard("Memories", memories, (one) => [
      one.text ?? spaced(one.k).replace(":", ": "),
      one.about && [" · ", personLink(app, one.about, undefined, one.t)],
      hint(momentText(one.t)),
    ]),
    family && familyTree(app, family),
    Object.keys(sheet.traits).length > 0 && card("Nature", meters(sheet.traits)),
  ];
}

/** @type {import("../app.js").Panel} */
export default {
  id: "person",
  title: "Person",
  mount(app, element) {
    const who = h("select", { onchange: () => app.choose({ selected: who.value || null }) });
    const page = h("div", { class: "sheet" });
    element.append(h("div", { class: "row" }, labelled("Who", who)), page);
    return {
      async refresh() {
        const id = app.selected;
        offerPeople(app, who, "Choose…", id && app.people.has(id) ? id : "");
        const path = `people/${encodeURIComponent(id ?? "")}`;
        const paths = app.role === "player" ? [path] : [path, `${path}/family`];
        const [sheet, family] = id
          ? await Promise.all(paths.map((one) => app.readIfThere(one)))
          : [];
        redraw(page, [sheet, family], () =>
          sheet
            ? sheetView(app, sheet, family)
            : hint("Click someone on the map, or a name anywhere."),
        );
      },
    };
  },
};
