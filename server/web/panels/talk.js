// Exchanges as they happen. It reads the view once, and then follows the events from its cursor.
import { h, labelled, redraw } from "../dom.js";
import { Problem } from "../kith.js";
import { spaced, timeOfDay } from "../words.js";
import { barChart, hint, offerPeople, outcomeChip, personLink } from "./parts.js";

/** @typedef {import("../app.js").App} App */
/** @typedef {{id: string, kind: string, who: string[], t: number, turns: Map<number, any>, ending?: any}} Exchange */

const SHOWN = 12;

/** @param {App} app @param {any} turn @param {Set<string>} opened */
function turnView(app, turn, opened) {
  const key = `${turn.id}/${turn.n}`;
  const words = turn.text ?? (turn.harm ? "A blow lands." : `(${spaced(turn.line ?? turn.step)})`);
  const manner = turn.manner && h("em", {}, ` ${turn.manner}`);
  const summary = h(
    "summary",
    { "data-key": key },
    h("span", {}, h("b", {}, app.nameOf(turn.who)), manner, h("q", {}, words)),
    outcomeChip(turn.landed),
  );
  const why = turn.parts && [
    hint(`How it landed with ${app.nameOf(turn.to)}`),
    barChart([...turn.parts, ["luck", turn.luck]]),
  ];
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
function exchangeView(app, { id, kind, who, t, turns, ending }, opened) {
  const names = who.map((one, i) => [i > 0 && ", ", personLink(app, one, undefined, id)]);
  const state = ending
    ? ["ended ", outcomeChip(ending.outcome), ending.why !== "done" && ` ${ending.why}`]
    : "talking…";
  return h(
    "article",
    { class: ending ? "card exchange over" : "card exchange", "aria-label": `Exchange ${id}` },
    h("h3", {}, `${spaced(kind)} · ${timeOfDay(t)}`, h("span", { class: "state" }, state)),
    h("p", {}, names),
    [...turns.values()].map((turn) => turnView(app, turn, opened)),
  );
}

/** @param {Map<string, Exchange>} exchanges @param {import("../kith.js").KithEvent} event */
function take(exchanges, { type, data }) {
  if (type === "bree:start") exchanges.set(data.id, { ...data, turns: new Map() });
  const exchange = exchanges.get(data.id);
  if (exchange && type === "bree:turn")
    Object.assign(exchange, { kind: data.kind }).turns.set(data.n, data);
  if (exchange && type === "bree:end") exchange.ending = data;
  if (exchanges.size > SHOWN)
    exchanges.delete(
      ([...exchanges.values()].find((one) => one.ending) ?? [...exchanges.values()][0]).id,
    );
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
    let following = new AbortController();
    let [subject, frame] = ["", 0];
    element.append(h("div", { class: "row" }, labelled("With", who)), list);

    function draw() {
      const newest = [...exchanges.values()].reverse();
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
          take(exchanges, event);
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
        offerPeople(app, who, "Anyone");
        const wanted = JSON.stringify([who.value, app.at]);
        if (wanted === subject) return;
        following.abort();
        following = new AbortController();
        const { body, cursor } = await app.world.view("exchanges", {
          who: who.value || null,
          limit: SHOWN,
          at: app.at,
        });
        exchanges = new Map();
        for (const { id } of body.exchanges) {
          const { transcript, ...view } = await app.read(`exchanges/${id}`);
          exchanges.set(id, {
            ...view,
            turns: new Map(transcript.map((/** @type {any} */ { data }) => [data.n, data])),
          });
        }
        subject = wanted;
        draw();
        if (app.at === null) follow(cursor, AbortSignal.any([signal, following.signal]));
      },
    };
  },
};
