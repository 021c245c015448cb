// Exchanges as they happen. It reads the view once, and then follows the events from its cursor.
import { h, labelled, redraw } from "../dom.js";
import { Problem } from "../kith.js";
import { spaced, timeOfDay } from "../words.js";
import { barChart, hint, offerPeople, outcomeChip, personLink, portrait } from "./parts.js";

/** @typedef {import("../app.js").App} App */
/** @typedef {{id: string, kind: string, who: string[], t: number, turns: Map<number, any>, forced?: string[], ending?: any}} Exchange */

const SHOWN = 12;

/** @param {App} app @param {any} turn @param {Set<string>} opened */
function turnView(app, turn, opened) {
  const key = `${turn.id}/${turn.n}`;
  const words = turn.text ?? (turn.harm ? "A blow lands." : `(${spaced(turn.line ?? turn.step)})`);
  const manner = turn.manner && h("em", {}, ` ${turn.manner}`);
  const summary = h(
    "summary",
    { "data-key": key, title: "Why it landed so" },
    portrait(turn.who),
    h("span", { class: "speech" }, h("b", {}, app.nameOf(turn.who)), manner, h("q", {}, words)),
    outcomeChip(turn.landed),
  );
  const why =
    turn.parts &&
    h(
      "div",
      { class: "why" },
      hint(`How it landed with ${app.nameOf(turn.to)}`),
      barChart([...turn.parts, ["luck", turn.luck]], 1),
    );
  const details = h(
    "details",
    {
      open: opened.has(key),
      ontoggle: () => (details.open ? opened.add(key) : opened.delete(key)),
    },
    summary,
    why,
  );
  return details;
}

/** @param {App} app @param {Exchange} exchange @param {Set<string>} opened */
function exchangeView(app, { id, kind, who, t, turns, forced, ending }, opened) {
  const names = who.map((one, i) => [
    i > 0 && (i === who.length - 1 ? " and " : ", "),
    personLink(app, one, undefined, id),
  ]);
  const state = ending
    ? [
        "ended ",
        outcomeChip(ending.outcome),
        ending.why && ending.why !== "done" && ` (${spaced(ending.why)})`,
      ]
    : "talking…";
  return h(
    "article",
    { class: ending ? "card exchange over" : "card exchange", "aria-label": `Exchange ${id}` },
    h("h3", {}, `${spaced(kind)} · ${timeOfDay(t)}`, h("span", { class: "state" }, state)),
    h("p", {}, names),
    forced && hint(`Forced: ${forced.join("; ")}.`),
    [...turns.values()].map((turn) => turnView(app, turn, opened)),
  );
}

/**
 * Whatever is shown is seen to its end: a new exchange takes only the room of one that is over.
 * @param {Map<string, Exchange>} exchanges @param {import("../kith.js").KithEvent} event
 * @param {(exchange: Exchange) => boolean} kept
 */
function take(exchanges, { type, data }, kept) {
  if (type === "bree:start" && !exchanges.has(data.id)) {
    const spent = [...exchanges.values()].find((one) => one.ending && !kept(one));
    if (spent && exchanges.size >= SHOWN) exchanges.delete(spent.id);
    if (exchanges.size < SHOWN) exchanges.set(data.id, { ...data, turns: new Map() });
  }
  const exchange = exchanges.get(data.id);
  if (exchange && type === "bree:turn")
    Object.assign(exchange, { kind: data.kind }).turns.set(data.n, data);
  if (exchange && type === "bree:end") exchange.ending = data;
}

/** @type {import("../app.js").Panel} */
export default {
  id: "talk",
  title: "Talk",
  mount(app, element, signal) {
    const who = h("select", { onchange: () => app.choose() });
    const list = h("div");
    const opened = new Set();
    /** @type {Map<string, Exchange>} */ let exchanges = new Map();
    let started = app.started;
    let following = new AbortController();
    let [subject, frame] = ["", 0];
    element.append(h("div", { class: "row" }, labelled("With", who)), list);

    /** The visitor's own stays, and one that they are reading. @param {Exchange} exchange */
    const kept = ({ id, turns }) =>
      id === app.started || [...turns.keys()].some((n) => opened.has(`${id}/${n}`));

    function draw() {
      const own = (/** @type {Exchange} */ one) => Number(one.id === app.started);
      const newest = [...exchanges.values()].reverse().sort((a, b) => own(b) - own(a));
      redraw(
        list,
        newest.map(({ id, turns, ending }) => [id, turns.size, !ending]),
        () =>
          newest.length
            ? newest.map((one) => exchangeView(app, one, opened))
            : hint("Nobody is talking just now."),
      );
    }

    /** @param {number} after @param {AbortSignal} stop */
    async function follow(after, stop) {
      const filter = {
        after,
        type: "bree:start,bree:turn,bree:end",
        who: who.value || undefined,
        uid: app.summary.uid,
      };
      try {
        for await (const event of app.world.follow({ ...filter, signal: stop })) {
          if (element.hidden || stop.aborted) break;
          take(exchanges, event, kept);
          cancelAnimationFrame(frame);
          frame = requestAnimationFrame(draw);
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
      if (!stop.aborted) subject = "";
    }

    return {
      async refresh() {
        offerPeople(app, who, "Anyone", started === app.started ? who.value : "");
        started = app.started;
        const wanted = JSON.stringify([who.value, app.at, started]);
        if (wanted === subject) return;
        following.abort();
        following = new AbortController();
        const { body, cursor } = await app.world.view("exchanges", {
          who: who.value || null,
          limit: SHOWN,
          at: app.at,
        });
        const ids = body.exchanges.map((/** @type {any} */ one) => one.id);
        if (started && !who.value && app.at === null) ids.push(started);
        const views = await Promise.all(
          [...new Set(ids)].map((id) => app.readIfThere(`exchanges/${id}`)),
        );
        exchanges = new Map();
        for (const { transcript, ...view } of views.filter(Boolean))
          exchanges.set(view.id, {
            ...view,
            turns: new Map(transcript.map((/** @type {any} */ { data }) => [data.n, data])),
            ending: view.end !== undefined && { outcome: view.outcome },
          });
        subject = wanted;
        draw();
        if (app.at === null) follow(cursor, AbortSignal.any([signal, following.signal]));
      },
    };
  },
};
