// A person's sheet.
import { actionButton } from "../act.js";
import { h, redraw } from "../dom.js";
import { personSearch } from "../search.js";
import { capital, momentText, signed, spaced } from "../words.js";
import { beatList, whyTie } from "./beats.js";
import { familyLayout, familyTree } from "./family.js";
import { barChart, card, hint, personLink, portrait } from "./parts.js";
import { reasonsOf } from "./reasons.js";

/**
 * All that a sheet is drawn from. `places` and `label` are of the person's own region.
 * @typedef {{sheet: any, family: any, life: any[], places: any[], label?: string, reason(id: string): string}} Dossier
 */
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
const GREAT_EVENTS = { min: 0.7, limit: 20 };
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

/** @param {Dossier} dossier */
function doingCard({ sheet: { doing, picked, status }, places, label }) {
  const placeName = (/** @type {string} */ place) =>
    places.find((one) => one.id === place)?.name ?? spaced(place);
  const what = label ?? spaced(doing?.action ?? "waiting");
  if (!doing) return card("Doing", h("p", {}, status));
  const text =
    doing.kind === "travel"
      ? `Walking${doing.to ? ` to ${placeName(doing.to)}` : ""}${doing.action ? `, for ${what}` : ""}`
      : `${what}${doing.place ? ` at ${placeName(doing.place)}` : ""}`;
  const factors = (picked?.parts ?? [])
    .map((/** @type {[string, number]} */ [name, value]) => `${spaced(name)} ${value.toFixed(2)}`)
    .join(" × ");
  return card(
    "Doing",
    h("p", { class: "sentence" }, doing.layer ? `${text}, ${LAYERS[doing.layer]}.` : `${text}.`),
    factors && hint(`Weighed as ${factors}`),
  );
}

/** @param {App} app @param {Dossier} dossier @param {string} title @param {any[]} all */
function tiesCard(app, { sheet, reason }, title, all = []) {
  const ties = all.filter((tie) => Math.abs(tie.regard) >= SLIGHT_REGARD);
  const reasons = (/** @type {any[]} */ why = []) =>
    why.map((one) => `${reason(one.why)} ${signed(one.by)}`).join(", ");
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
              whyTie(app, sheet.id, tie.id, title),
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

/** @param {App} app @param {Dossier} dossier */
function departedView(app, { family, life }) {
  if (family?.left === undefined) return hint("Gone for good.");
  const { left, age, why } = family;
  const facts = [momentText(left), age !== undefined && `aged ${Math.floor(age)}`];
  return [
    card(
      "Gone for good",
      h("p", {}, `${capital(spaced(why ?? "left"))}: ${facts.filter(Boolean).join(", ")}.`),
    ),
    life.length > 0 && card("Their life", beatList(app, life)),
  ];
}

/** @param {App} app @param {Dossier} dossier */
function sheetView(app, dossier) {
  const { sheet, reason } = dossier;
  const facts = [
    sheet.age !== undefined && `${Math.floor(sheet.age)}, ${sheet.stage}`,
    sheet.profession && spaced(sheet.profession),
    sheet.manner && spaced(sheet.manner),
    sheet.emotion && `feeling ${sheet.emotion}`,
  ];
  const heading = h(
    "header",
    {},
    portrait(sheet.id),
    h("div", {}, h("h2", {}, sheet.name), hint(facts.filter(Boolean).join(" · "))),
    sheet.status === "active" &&
      actionButton(
        app,
        () => app.find(sheet.id),
        { "data-key": "find", title: "Show on the map" },
        "Find",
      ),
  );
  if (!sheet.status) return [heading, hint("Out of sight.")];
  if (!sheet.needs && sheet.status === "active") return [heading, doingCard(dossier)];
  if (!sheet.needs) return [heading, sheet.status === "gone" && departedView(app, dossier)];
  const memories = sheet.memories?.toSorted(
    (/** @type {any} */ a, /** @type {any} */ b) => b.strength - a.strength,
  );
  const causes = sheet.moodCauses
    .slice(1)
    .filter((/** @type {any} */ one) => Math.abs(one.by) >= SLIGHT_MOOD);
  /** @param {string} key @param {string} other @param {any} held A grudge or a feud. */
  const quarrel = (key, other, { strength, about, why }) => [
    personLink(app, other, undefined, key),
    ` ${strength.toFixed(2)}`,
    whyTie(app, sheet.id, other, key),
    (about ?? why) && hint(`Over ${about ?? reason(why)}`),
  ];
  return [
    heading,
    doingCard(dossier),
    Object.keys(sheet.needs).length > 0 &&
      card("Needs", meters(sheet.needs, pressure), hint("A full bar is a pressing need.")),
    card(
      "Mood",
      meters({ mood: sheet.mood }, (mood) => pressure(1 - mood)),
      meters({ stress: sheet.stress }, pressure),
      causes.length > 0 && hint("What moves it"),
      barChart(
        causes.map((/** @type {any} */ one) => [reason(one.why), one.by]),
        MOOD_FULL,
      ),
    ),
    tiesCard(app, dossier, "Friends", sheet.likes),
    tiesCard(app, dossier, "Dislikes", sheet.dislikes),
    listCard("Grudges", sheet.grudges, (one) => quarrel("grudge", one.against, one)),
    listCard("Feuds", sheet.feuds, (one) =>
      quarrel("feud", one.a === sheet.id ? one.b : one.a, one),
    ),
    listCard("Memories", memories, (one) => [
      one.text ?? reason(one.k),
      one.about && [" · ", personLink(app, one.about, undefined, one.t)],
      hint(momentText(one.t)),
    ]),
    Object.keys(sheet.traits).length > 0 && card("Nature", meters(sheet.traits)),
  ];
}

/** @param {App} app @param {string} id @returns {Promise<Dossier | null>} */
async function readDossier(app, id) {
  const path = `people/${encodeURIComponent(id)}`;
  const seesAll = app.role !== "player";
  const [sheet, family, reason] = await Promise.all([
    app.readIfThere(path),
    seesAll && app.readIfThere(`${path}/family`),
    reasonsOf(app),
  ]);
  if (!sheet) return null;
  const region = sheet.tile?.region ?? app.map.region;
  const [{ places }, { people }] =
    seesAll && region !== app.map.region
      ? await Promise.all([app.read("map", { region }), app.read("scene", { region })])
      : [app.map, app.scene];
  const label = people.find((/** @type {any} */ one) => one.id === id)?.label;
  const life = family?.gone
    ? (await app.read("chronicle", { who: id, since: 0, until: family.left, ...GREAT_EVENTS }))
        .beats
    : [];
  return { sheet, family, life, places, label, reason };
}

/** @type {import("../app.js").Panel} */
export default {
  id: "person",
  title: "Person",
  mount(app, element) {
    const who = personSearch(app, "Who");
    const [page, tree] = [h("div", { class: "sheet" }), h("div")];
    element.append(h("div", { class: "row" }, who.element), page, tree);
    return {
      async refresh() {
        who.refresh();
        const dossier = app.selected ? await readDossier(app, app.selected) : null;
        redraw(page, dossier && [dossier.sheet, dossier.label, dossier.life], () =>
          dossier ? sheetView(app, dossier) : hint("Click someone on the map, or a name anywhere."),
        );
        const layout = dossier?.family && familyLayout(dossier.family);
        redraw(tree, layout, () => layout && familyTree(app, layout));
      },
    };
  },
};
