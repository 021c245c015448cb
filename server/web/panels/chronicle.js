// What has happened, as beats or as threads, a page at a time.
import { h, labelled, offer, redraw } from "../dom.js";
import { personSearch } from "../search.js";
import { capital, dayOf, momentText, spaced } from "../words.js";
import { beatList } from "./beats.js";
import { hint, personLink } from "./parts.js";

/** @typedef {import("../app.js").App} App */
/** Where a page ends: the present if nothing is given. @typedef {{since?: number, until?: number, before?: string}} Page */

const DAY = 1440;
const [BEATS, THREADS, CAST] = [80, 40, 6];
/** A page with fewer beats than this looks further back, up to `FURTHEST` minutes. */
const [FEW, FURTHEST] = [30, 60 * DAY];
/** The server keeps events of this weight at hand, however old they are. */
const LANDMARK = 0.7;
/** The smallest step of the world's time. */
const INSTANT = 1e-6;
const WEIGHTS = [
  ["0", "Everything"],
  ["0.3", "News"],
  ["0.5", "Trouble"],
  ["0.7", "Great events"],
];

/** The minutes that a page reads at first. A large town's whole day is more than a screen needs. @param {App} app @param {any} query */
function firstReach({ role, summary }, { read, who, min }) {
  if (role === "player") return read === "threads" ? 7 * DAY : DAY;
  if (read === "threads") return Math.max(DAY, (2000 * DAY) / (summary.people || 1));
  if (min >= LANDMARK) return Infinity;
  return who || min ? DAY : 30000 / (summary.people || 1);
}

/** @param {App} app @param {any} query @param {Page} page @param {number} reach */
async function readPage(app, query, page, reach) {
  if (page.before) return { answer: await app.read("chronicle", { ...query, ...page }), reach };
  for (; ; reach = Math.min(8 * reach, FURTHEST)) {
    const start = Math.floor(((page.until ?? app.scene.t) - reach) / 10) * 10;
    const since = start > (app.summary.earliest ?? 0) ? start : 0;
    const answer = await app.read("chronicle", { ...query, ...page, since });
    const enough = answer.threads || answer.before || answer.beats.length >= FEW;
    if (enough || !since || reach >= FURTHEST) return { answer, reach };
  }
}

/** The story of someone who is gone opens where it ended. @param {App} app @returns {Promise<Page>} */
async function newestPage(app) {
  if (!app.selected || app.role === "player") return {};
  const family = await app.readIfThere(`people/${encodeURIComponent(app.selected)}/family`);
  return family?.gone ? { until: family.left } : {};
}

/** @param {any} answer @returns {Page | null} */
const pageBefore = ({ since, until, before }) =>
  before ? { since, until, before } : since > 0 ? { until: since - INSTANT } : null;

/** @param {any} answer @param {Page} page */
function spanText({ since, until, before, beats }, page) {
  const from = before && beats?.length ? beats[0].t : since;
  const to = page.before && beats?.length ? beats.at(-1).t : until;
  const isNewest = page.until === undefined;
  return `From ${from ? momentText(from) : "the beginning"} to ${isNewest ? "now" : momentText(to)}`;
}

/** A plot's people have roles. @param {App} app @param {any} thread */
function castView(app, { id, cast, people }) {
  const members = cast
    ? Object.entries(cast).flatMap(([role, who]) => [who ?? []].flat().map((one) => [one, role]))
    : people.map((/** @type {string} */ one) => [one]);
  return h(
    "p",
    { class: "cast" },
    members
      .slice(0, CAST)
      .map((/** @type {string[]} */ [one, role], /** @type {number} */ i) => [
        i > 0 && ", ",
        personLink(app, one, undefined, id),
        role && ` (${spaced(role)})`,
      ]),
    members.length > CAST && ` and ${members.length - CAST} more`,
  );
}

/** @param {App} app @param {any} thread @param {Set<string>} opened */
function threadView(app, thread, opened) {
  const { id, title, t, end, beats } = thread;
  const days = dayOf(t) === dayOf(end) ? `Day ${dayOf(t)}` : `Days ${dayOf(t)} to ${dayOf(end)}`;
  const details = h(
    "details",
    { open: opened.has(id), ontoggle: () => opened[details.open ? "add" : "delete"](id) },
    h("summary", { "data-key": id }, `${days}: read it`),
    beatList(app, beats),
  );
  return h(
    "article",
    { class: "card thread" },
    h("h4", {}, capital(title)),
    castView(app, thread),
    details,
  );
}

/** @param {App} app @param {any[]} threads @param {Set<string>} opened */
const threadsView = (app, threads, opened) =>
  ["Under way", "Ended"].map((title, ended) => {
    const some = threads.filter((thread) => Number(thread.ended) === ended);
    return [
      h("h3", { class: "heading" }, title),
      some.length ? some.map((one) => threadView(app, one, opened)) : hint("None in this span."),
    ];
  });

/** @type {import("../app.js").Panel} */
export default {
  id: "chronicle",
  title: "Chronicle",
  mount(app, element) {
    const who = personSearch(app, "About", { placeholder: "Anyone" });
    const [read, weight] = [0, 1].map(() => h("select", { onchange: () => app.choose() }));
    const [pager, list] = [h("div", { class: "pager" }), h("div")];
    const opened = new Set();
    /** The newest page first, and the one in view last. @type {Page[]} */ let pages = [];
    let [subject, shown, reach] = ["", "", 0];
    /** @type {any} */ let answer;
    offer(read, [
      ["beats", "Events"],
      ["threads", "Threads"],
    ]);
    offer(weight, WEIGHTS);
    element.append(
      h("div", { class: "row" }, who.element, labelled("Read", read), labelled("Weight", weight)),
      pager,
      list,
    );

    /** @param {string} label @param {Page[] | null | false} to */
    function turnButton(label, to) {
      const onclick = () => {
        if (to) pages = to;
        app.choose();
      };
      return h("button", { "data-key": label, "aria-disabled": String(!to), onclick }, label);
    }

    return {
      async refresh() {
        who.refresh();
        const isThreads = read.value === "threads";
        const query = {
          read: read.value,
          who: app.selected,
          min: Number(weight.value) || null,
          limit: isThreads ? THREADS : BEATS,
        };
        const wanted = JSON.stringify([query, app.at]);
        if (wanted !== subject)
          [subject, pages, reach] = [wanted, [await newestPage(app)], firstReach(app, query)];
        const trail = pages;
        const page = trail[trail.length - 1];
        // An earlier page never changes, and threads are slow to.
        const moment = [isThreads ? Math.floor(app.scene.t / 60) : app.scene.t, app.summary.inputs];
        const showing = JSON.stringify([subject, page.until === undefined ? moment : page]);
        if (showing !== shown) ({ answer, reach } = await readPage(app, query, page, reach));
        shown = showing;
        const { beats, threads } = answer;
        const [span, earlier] = [spanText(answer, page), pageBefore(answer)];
        redraw(pager, [span, trail, earlier], () => [
          turnButton("Earlier", earlier && [...trail, earlier]),
          h("p", { class: "hint" }, span),
          turnButton("Later", trail.length > 1 && trail.slice(0, -1)),
        ]);
        redraw(list, threads ?? beats, () => {
          if (threads) return threadsView(app, threads, opened);
          return beats.length ? beatList(app, beats.toReversed()) : hint("Nothing in this span.");
        });
      },
    };
  },
};
