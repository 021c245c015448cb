// Exchanges as they happen. It reads the view once, and then follows the events from its cursor.
// A card joins at the bottom and stays until the reader clears it, so nothing moves while it is read.
import { h, redraw } from "../dom.js";
import { Problem } from "../kith.js";
import { personSearch } from "../search.js";
import { spaced, timeOfDay } from "../words.js";
import { chosenIfLiving, hint, outcomeChip, peopleLinks } from "./parts.js";
import { reasonsOf } from "./reasons.js";
import { scoreView, speechView } from "./turns.js";

/** @typedef {import("../app.js").App} App */
/** @typedef {{id: string, kind: string, who: string[], t: number, turns: Map<number, any>, forced?: string[], ending?: any, element: HTMLElement}} Exchange */
/** What every card is drawn with. @typedef {{opened: Set<string>, scale: number[], reason(id: string): string}} Context */

/** The cards read at first, and the most that are kept. */
const [FIRST, MOST] = [12, 40];
const EVENTS = "bree:start,bree:joined,bree:turn,bree:end";

/** @param {App} app @param {any} turn @param {Context} context */
function turnView(app, turn, { opened, scale }) {
  if (!turn.parts) return h("div", { class: "said" }, speechView(app, turn));
  const key = `${turn.id}/${turn.n}`;
  const details = h(
    "details",
    { open: opened.has(key), ontoggle: () => opened[details.open ? "add" : "delete"](key) },
    h("summary", { "data-key": key, title: "Why it landed so" }, speechView(app, turn)),
    scoreView(app, turn, scale),
  );
  return details;
}

/** @param {App} app @param {Exchange} exchange @param {Context} context */
function exchangeView(app, { id, kind, who, t, turns, forced, ending }, context) {
  const state = ending
    ? [
        "ended ",
        ending.outcome && outcomeChip(ending.outcome),
        ending.why && ending.why !== "done" && ` (${spaced(ending.why)})`,
      ]
    : "talking…";
  // A group that has narrowed no longer lists all who spoke in it.
  const everyone = new Set([...who, ...[...turns.values()].map((turn) => turn.who)]);
  return [
    h("h3", {}, `${context.reason(kind)} · ${timeOfDay(t)}`, h("span", { class: "state" }, state)),
    h("p", {}, peopleLinks(app, [...everyone], id)),
    forced && hint(`Forced: ${forced.join("; ")}.`),
    [...turns.values()].map((turn) => turnView(app, turn, context)),
  ];
}

/** @param {Exchange} exchange @param {import("../kith.js").KithEvent} event */
function take(exchange, { type, data }) {
  if (type === "bree:turn") Object.assign(exchange, { kind: data.kind }).turns.set(data.n, data);
  if (type === "bree:joined") exchange.who = [...new Set([...exchange.who, data.who].flat())];
  if (type === "bree:end") exchange.ending = data;
}

/** @type {import("../app.js").Panel} */
export default {
  id: "talk",
  title: "Talk",
  mount(app, element, signal) {
    const who = personSearch(app, "With", { placeholder: "Anyone" });
    const [list, note] = [h("div"), hint("")];
    /** @type {Map<string, Exchange>} */ const exchanges = new Map();
    /** @type {Context} */ let context;
    let following = new AbortController();
    /** @type {string | null} */ let started = null;
    let [subject, isFollowing, frame] = ["", false, 0];
    const clear = () => {
      drop((one) => one.ending);
      isFollowing = false;
      app.choose();
    };
    element.append(
      h("div", { class: "row" }, who.element, h("button", { onclick: clear }, "Clear the ended")),
      list,
      note,
    );

    /** @param {{who: string | string[]}} named */
    const isWanted = (named) => !app.selected || [named.who].flat().includes(app.selected);

    /** @param {(exchange: Exchange) => unknown} isSpent */
    function drop(isSpent) {
      for (const one of [...exchanges.values()].filter(isSpent)) {
        one.element.remove();
        exchanges.delete(one.id);
      }
    }

    /** Adds a card, or brings it up to date. @param {any} view */
    function show({ transcript = [], ...view }) {
      const old = exchanges.get(view.id);
      const turns = transcript.map((/** @type {any} */ { data }) => [data.n, data]);
      exchanges.set(view.id, {
        ...view,
        who: [...new Set([...(old?.who ?? []), ...view.who])],
        turns: new Map([...(old?.turns ?? []), ...turns]),
        ending: view.end !== undefined && view,
        element: old?.element ?? list.appendChild(h("article", { class: "card exchange" })),
      });
    }

    /** One that the world has forgotten is over. @param {string[]} ids */
    async function read(ids) {
      const views = await Promise.all(ids.map((id) => app.readIfThere(`exchanges/${id}`)));
      ids.forEach((id, i) => {
        const old = exchanges.get(id);
        if (views[i]) show(views[i]);
        else if (old) old.ending ||= {};
      });
    }

    function draw() {
      for (const one of exchanges.values()) {
        const names = one.who.map((id) => app.nameOf(id));
        one.element.classList.toggle("over", Boolean(one.ending));
        redraw(one.element, [names, one.turns.size, !one.ending], () =>
          exchangeView(app, one, context),
        );
      }
      const full = exchanges.size >= MOST ? "The page is full. Clear the ended to see more." : "";
      note.textContent = exchanges.size ? full : "Nobody is talking just now.";
    }

    /** The events are not filtered by person, or a latecomer's group would be missed. @param {number} after @param {AbortSignal} stop */
    async function follow(after, stop) {
      const filter = { after, type: EVENTS, uid: app.summary.uid, signal: stop };
      try {
        for await (const event of app.world.follow(filter)) {
          if (element.hidden || stop.aborted) break;
          const { type, data } = event;
          const known = exchanges.get(data.id);
          if (known) take(known, event);
          else if (!isWanted(data) || exchanges.size >= MOST) continue;
          else if (type === "bree:start") show(data);
          else if (type === "bree:joined") await read([data.id]);
          cancelAnimationFrame(frame);
          frame = requestAnimationFrame(draw);
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
      if (!stop.aborted) isFollowing = false;
    }

    return {
      async refresh() {
        who.refresh();
        context ??= {
          opened: new Set(),
          scale: app.role === "player" ? [] : (await app.look("bree.config")).scale,
          reason: await reasonsOf(app),
        };
        const wanted = JSON.stringify([app.selected, app.at, app.started]);
        if (wanted === subject && isFollowing) return draw();
        following.abort();
        following = new AbortController();
        if (wanted !== subject) drop(() => true);
        const query = { who: await chosenIfLiving(app), limit: FIRST, at: app.at };
        const { body, cursor } = await app.world.view("exchanges", query);
        const open = [...exchanges.values()].filter((one) => !one.ending);
        const fresh = body.exchanges.filter(isWanted).slice(0, Math.max(0, MOST - exchanges.size));
        const ids = [...open, ...fresh].map(({ id }) => id);
        // The visitor's own comes first, whoever is chosen.
        if (app.started && app.started !== started && app.at === null) ids.unshift(app.started);
        await read([...new Set(ids)]);
        [subject, started, isFollowing] = [wanted, app.started, true];
        draw();
        if (app.at === null) follow(cursor, AbortSignal.any([signal, following.signal]));
      },
    };
  },
};
