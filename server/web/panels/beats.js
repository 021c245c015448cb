// Beats of the story, and the dialog that says what led to a beat or a tie.
import { actionButton } from "../act.js";
import { h } from "../dom.js";
import { dayOf, momentText, signed, timeOfDay } from "../words.js";
import { hint, personLink } from "./parts.js";
import { reasonsOf } from "./reasons.js";

/** @typedef {import("../app.js").App} App */
/** @typedef {import("../dom.js").Child} Child */

/** The first that a beat has gives its sign. */
const SIGNS = [
  ["market:phase", "⌛"],
  ["born", "👶"],
  ["gone", "🕯️"],
  ["paired", "💞"],
  ["plots:stage", "📜"],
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
/** How far back a tie's dialog looks for what has passed between the two, in minutes. */
const TIE_REACH = 30 * 1440;

/**
 * A chat's line comes as one part, so its people's names are found in it.
 * @param {App} app @param {any} beat @returns {{text: string, person?: string}[]}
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

/** @param {App} app @param {any} beat @param {(app: App, beat: any) => Child} control */
function beatView(app, beat, control) {
  const sign = SIGNS.find(([kind]) => beat.kinds.includes(kind))?.[1];
  const words = partsOf(app, beat).map((part) =>
    part.person ? personLink(app, part.person, part.text, beat.seq) : part.text,
  );
  return h(
    "li",
    { class: beat.score >= 0.5 ? "beat weighty" : sign ? "beat" : "beat slight" },
    h("time", {}, timeOfDay(beat.t)),
    h("span", { class: "sign" }, sign),
    h("p", {}, words),
    control(app, beat),
  );
}

/**
 * Beats in the order given, under their days.
 * @param {App} app @param {any[]} beats @param {(app: App, beat: any) => Child} [control] What ends each row.
 */
export const beatList = (app, beats, control = whyBeat) =>
  h(
    "ol",
    { class: "chronicle" },
    beats.map((beat, i) => [
      (!i || dayOf(beats[i - 1].t) !== dayOf(beat.t)) &&
        h("li", { class: "day" }, `Day ${dayOf(beat.t)}`),
      beatView(app, beat, control),
    ]),
  );

const closeDialog = () =>
  /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog.causes"))?.close();

/** @param {App} app @param {string} title @param {Child[]} children */
function showDialog(app, title, ...children) {
  closeDialog();
  const dialog = h(
    "dialog",
    { class: "causes", "aria-label": title },
    h(
      "header",
      {},
      h("h2", {}, title),
      h("button", { autofocus: true, onclick: closeDialog }, "Close"),
    ),
    children,
  );
  // A name or a moment in the dialog opens a panel, which the dialog would cover.
  for (const type of ["open", "closed"]) app.addEventListener(type, closeDialog);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {App} app @param {{t: number}} moment */
function visitButton(app, { t }) {
  const onclick = () => {
    app.choose({ at: t });
    app.openPanel("time");
  };
  return (
    app.kith.keepsPast &&
    t >= app.summary.earliest &&
    h("button", { class: "aside", "aria-label": `Visit ${momentText(t)}`, onclick }, "Visit")
  );
}

/** An event and what led to it, oldest first. @param {App} app @param {number} seq @returns {Promise<any[]>} */
const causesOf = async (app, seq) => (await app.read(`causes/${seq}`, { at: null })).beats;

/** A player is not shown causes. @param {App} app @param {string} key @param {string} about @param {() => unknown} explain */
const whyButton = (app, key, about, explain) =>
  app.role !== "player" &&
  actionButton(
    app,
    explain,
    { class: "aside", "data-key": `why ${key}`, "aria-label": `Why? ${about}` },
    "Why?",
  );

/** @param {App} app @param {any} beat */
const whyBeat = (app, beat) =>
  whyButton(app, beat.seq, beat.text, async () => {
    const beats = await causesOf(app, beat.seq);
    showDialog(
      app,
      "What led to it",
      beatList(app, beats.length ? beats : [beat], visitButton),
      beats.length < 2 && hint("Nothing earlier in the story led to this."),
    );
  });

/** Opens what `a` makes of `b`, and why. @param {App} app @param {string} a @param {string} b */
export async function explainTie(app, a, b) {
  const since = Math.max(0, app.scene.t - TIE_REACH);
  const [tie, sheet, story, reason] = await Promise.all([
    app.look("relations.get", { a, b }),
    app.read(`people/${encodeURIComponent(a)}`),
    app.read("chronicle", { who: a, since, min: 0.3 }),
    reasonsOf(app),
  ]);
  const [name, other] = [app.nameOf(a), app.nameOf(b)];
  /** @param {string} title @param {any} held A grudge or a feud. */
  const section = async (title, held) =>
    held && [
      h("h3", {}, title),
      h("p", {}, `Over ${held.about ?? reason(held.why)}. `, visitButton(app, { t: held.since })),
      held.because && beatList(app, await causesOf(app, held.because), visitButton),
    ];
  const grudge = sheet.grudges?.find((/** @type {any} */ one) => one.against === b);
  const feud = sheet.feuds?.find((/** @type {any} */ one) => [one.a, one.b].includes(b));
  const shared = story.beats.filter((/** @type {any} */ one) =>
    [...one.who, ...one.with].includes(b),
  );
  showDialog(
    app,
    `What ${name} makes of ${other}`,
    await section("The grudge", grudge),
    await section("The feud", feud),
    h("h3", {}, `Regard ${signed(tie?.regard ?? 0)}`),
    h(
      "ul",
      {},
      tie?.why.map((/** @type {any} */ one) => h("li", {}, `${signed(one.by)} ${reason(one.why)}`)),
    ),
    shared.length > 0 && [
      h("h3", {}, `Between them since day ${dayOf(since)}`),
      beatList(app, shared),
    ],
  );
}

/** @param {App} app @param {string} a @param {string} b @param {string} [key] Tells it from others of the same pair. */
export const whyTie = (app, a, b, key = "") =>
  whyButton(app, `${key} ${a} ${b}`, `${app.nameOf(a)} and ${app.nameOf(b)}`, () =>
    explainTie(app, a, b),
  );
