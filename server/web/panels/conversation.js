// The player's conversation: the other's words, how they stand toward the player, and what to say.
import { actionButton } from "../act.js";
import { h, redraw } from "../dom.js";
import { capital, timeOfDay } from "../words.js";
import { hint, outcomeChip, peopleLinks, portrait } from "./parts.js";
import { kindsOf, WENT } from "./reasons.js";
import { speechView } from "./turns.js";

/** @typedef {import("../app.js").App} App */

/** The most minutes that a paused world is stepped for an answer. */
const LONGEST_WAIT = 30;
const GROUPS = ["Reply", "Talk", "Ask", "Tell", "Be kind", "Make peace", "Quarrel"];
/** @type {Record<string, string>} */
const GROUP_OF_MOVE = { reply: "Reply", ask: "Ask", tell: "Tell", lie: "Tell", promise: "Be kind" };

/** The heading that a kind of exchange is offered under. @param {any} kind */
export const toneOf = ({ tags, base, mends }) =>
  tags.includes("hostile") || base <= -1
    ? "Quarrel"
    : mends >= 0.5
      ? "Make peace"
      : base >= 0.5
        ? "Be kind"
        : "Talk";

/** An answer takes game time, so a paused world is stepped until it comes. @param {App} app @param {string} id */
async function awaitAnswer(app, id) {
  if (app.role !== "admin" || app.summary.speed) return;
  for (let waited = 0; waited < LONGEST_WAIT; waited++) {
    const exchange = await app.readIfThere(`exchanges/${id}`);
    if (!exchange || exchange.waiting || exchange.end !== undefined) return;
    await app.send("advance", { minutes: 1 });
  }
}

/** @param {App} app @param {string} id @param {any} option @param {any} [kind] */
function optionButton(app, id, { option, move, text, hint: outlook, blocked }, kind) {
  const say = async () => {
    await app.input("bree.move", { who: app.player, option });
    await awaitAnswer(app, id);
  };
  const notes = blocked ? [blocked] : [move === "lie" && "a lie", kind?.label, outlook];
  return actionButton(
    app,
    say,
    { class: "option", "data-key": `say ${option}`, disabled: Boolean(blocked) },
    text,
    " ",
    h("small", {}, notes.filter(Boolean).join(" · ")),
  );
}

/** @param {App} app @param {string} id @param {any[]} options @param {any[]} kinds */
function optionsView(app, id, options, kinds) {
  const kindOf = (/** @type {any} */ option) => kinds.find((kind) => kind.id === option.kind);
  const groupOf = (/** @type {any} */ option) =>
    GROUP_OF_MOVE[option.move] ?? (kindOf(option) ? toneOf(kindOf(option)) : "Talk");
  const button = (/** @type {any} */ option) => optionButton(app, id, option, kindOf(option));
  const groups = GROUPS.map((group) => {
    const offered = options.filter((one) => one.move !== "leave" && groupOf(one) === group);
    return (
      offered.length > 0 &&
      h("div", { role: "group", "aria-label": group }, h("h3", {}, group), offered.map(button))
    );
  });
  return [
    h("div", { class: "options" }, groups),
    options.filter((one) => one.move === "leave").map(button),
  ];
}

/** A player's token is not told the other's mind, only how they took what was said. @param {App} app @param {any} exchange @param {any} [tie] */
function stanceOf(app, { transcript }, tie) {
  const last = transcript.findLast((/** @type {any} */ { data }) => data.who === app.player);
  const feeling =
    tie &&
    (tie.grudge > 0.05
      ? "bears you a grudge"
      : Math.abs(tie.regard) < 0.15
        ? "has no strong feelings about you"
        : tie.regard > 0
          ? "likes you"
          : "dislikes you");
  const taken = last && `took your last words ${WENT[last.data.landed]}`;
  return capital([feeling, taken].filter(Boolean).join(", and ") || "has yet to hear from you");
}

/** @param {App} app @param {() => unknown} close Puts away a conversation that has ended. */
export function createConversation(app, close) {
  const [heading, lines, moves] = [h("header"), h("div"), h("div", { class: "moves" })];
  const log = h(
    "div",
    { class: "lines", role: "log", tabindex: 0, "aria-label": "What was said" },
    lines,
  );

  /** @param {any} exchange @param {any[]} options @param {any[]} kinds */
  function movesView({ id, end, outcome, until }, options, kinds) {
    // When the control in focus goes, the keyboard lands here, and not on something else to say.
    const prompt = (/** @type {import("../dom.js").Child[]} */ ...words) =>
      h("p", { class: "prompt", tabindex: -1, "data-key": "prompt" }, words);
    if (end !== undefined)
      return [
        prompt("It ended ", outcome && outcomeChip(outcome)),
        h("button", { class: "primary", onclick: close }, "Done"),
      ];
    if (options.length)
      return [
        prompt(`Your turn. They will wait until ${timeOfDay(until)}.`),
        optionsView(app, id, options, kinds),
      ];
    return [
      prompt("Talking…"),
      !app.summary.speed &&
        (app.role === "admin"
          ? actionButton(app, () => awaitAnswer(app, id), { "data-key": "listen" }, "Listen")
          : hint("The clock is paused.")),
    ];
  }

  return {
    element: h("div", { class: "conversation" }, heading, log, moves),
    /** @param {any} exchange */
    async refresh(exchange) {
      const { id, who, transcript, waiting, until, end } = exchange;
      const others = who.filter((/** @type {string} */ one) => one !== app.player);
      const [other = app.player] = others;
      const knowsMind = app.role === "admin" && end === undefined;
      const [options, tie, kinds] = await Promise.all([
        waiting === app.player ? app.look("bree.options", { who: app.player }) : [],
        knowsMind && app.look("relations.get", { a: other, b: app.player }),
        kindsOf(app),
      ]);
      const stance = stanceOf(app, exchange, tie);
      redraw(heading, [others, stance], () => [
        portrait(other),
        h("div", {}, h("h2", {}, peopleLinks(app, others, id)), hint(`${stance}.`)),
      ]);
      redraw(lines, [id, transcript.length], () =>
        transcript.map((/** @type {any} */ { data }) =>
          h("div", { class: data.who === app.player ? "said own" : "said" }, speechView(app, data)),
        ),
      );
      const offered = options.map((/** @type {any} */ one) => [one.option, one.hint, one.blocked]);
      redraw(moves, [id, end, until, offered, app.summary.speed], () =>
        movesView(exchange, options, kinds),
      );
    },
  };
}
