// The timeline: scrub through a world's past, fork it, and see its census plotted over its parent's.
import { h } from "../dom.js";
import { Problem, sleep } from "../kith.js";
import { momentText } from "../words.js";
import { createPlot } from "./plot.js";
import { createSeries } from "./series.js";

/** @typedef {Pick<import("../panels/game.js").Access, "admin" | "get">} Access */
/** @typedef {{world: Access, load: ReturnType<typeof createSeries>, summary?: any}} Followed */

const RETRY_MS = 1000;
const PARENT_AHEAD = 0.25; // How far a parent is plotted beyond its fork, as a share of the fork's span.
const FIGURES = [
  { key: "mood", title: "Mean mood", digits: 2 },
  { key: "friendships", title: "Friendships", digits: 0 },
  { key: "grudges", title: "Grudges", digits: 0 },
  { key: "people", title: "Population", digits: 0 },
];

/**
 * Gives a function that has `work` run once more, and never twice at a time. So a drag asks the
 * server for as many moments as it can serve, and always for the last.
 * @param {() => Promise<unknown>} work
 */
function oneAtATime(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await work();
    }
    running = false;
  };
}

/**
 * `show(at)` is to redraw whatever else shows the world, reading with `at=` unless that is null, and
 * to settle once it has. `forkForm` makes the form that forks. Call update(summary, at) as the world
 * or the moment in view changes.
 * @param {(name: string) => Access} worldNamed
 * @param {{show(at: number | null): unknown, forkName(at: number | null): string,
 *   forkForm(name: HTMLInputElement, at: () => number | null, button: Element): HTMLElement}} page
 */
export function createTimeline(worldNamed, { show, forkName, forkForm }) {
  /** @type {any} */ let summary;
  /** @type {Followed} */ let own;
  /** @type {Followed | undefined} */ let parent;
  /** @type {number | null} */ let at = null;
  /** The work whose success will clear the notice. @type {unknown} */ let waiting;

  let plotted = false;

  const slider = h("input", { type: "range", step: 1, "aria-label": "Moment" });
  const moment = h("strong", { class: "timeline-moment" });
  const age = h("span", { class: "timeline-hint" });
  const now = h("button", { type: "button" }, "Back to now");
  const name = h("input", {
    name: "name",
    pattern: "[a-z0-9_\\-]{1,64}",
    title: "1 to 64 of a-z 0-9 _ -",
    "aria-label": "Name of the fork",
    size: 18,
  });
  const fork = h("button", { class: "timeline-act" }, "Fork here");
  const form = forkForm(name, () => at, fork);
  const notice = h("p", { class: "timeline-notice", role: "alert" });
  const young = h("p", { class: "timeline-hint" }, "This world has no past yet. Let it run.");
  const legend = h("p", { class: "timeline-legend" });
  const plots = FIGURES.map((figure) => createPlot(figure, moveTo));
  const element = h(
    "section",
    { class: "timeline", "aria-label": "Timeline" },
    h("div", { class: "timeline-bar" }, moment, age, now),
    slider,
    form,
    young,
    notice,
    h("div", { class: "timeline-plots" }, ...plots.map((plot) => plot.element)),
    legend,
  );

  function drawBar() {
    const t = at ?? summary.t;
    Object.assign(slider, { min: Math.floor(summary.earliest), max: Math.ceil(summary.t) });
    slider.value = at === null ? slider.max : String(at);
    slider.ariaValueText = moment.textContent = momentText(t);
    age.textContent = at === null ? "now" : `now is ${momentText(summary.t)}`;
    young.hidden = summary.t > summary.earliest;
    now.hidden = at === null;
    name.placeholder = forkName(at);
    element.classList.toggle("timeline-past", at !== null);
  }

  /** Null where it did not run then. @param {Followed | undefined} followed @param {number} t */
  async function censusAt(followed, t) {
    const { earliest, t: latest } = followed?.summary ?? {};
    if (!followed || !(t >= earliest && t <= latest)) return null;
    return (await followed.world.get("looks/census", t === latest ? {} : { at: t })).result;
  }

  /**
   * A long replay answers 503 and goes on, so asking again gets there.
   * @param {() => Promise<unknown>} work @param {() => unknown} retry
   */
  async function attempt(work, retry) {
    try {
      await work();
      if (waiting === retry) tell("");
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      tell(error.message, error.passing && retry);
      if (!error.passing) return;
      await sleep(RETRY_MS);
      retry();
    }
  }

  /** @param {string} text @param {unknown} [retry] */
  function tell(text, retry) {
    notice.textContent = text;
    waiting = retry;
  }

  async function markMoment() {
    const t = at ?? summary.t;
    const figures = await Promise.all([censusAt(own, t), censusAt(parent, t).catch(() => null)]);
    for (const plot of plots) plot.mark(t, figures[0], figures[1]);
  }

  /** @type {() => Promise<void>} */
  const showMoment = oneAtATime(async () => {
    element.ariaBusy = "true";
    await attempt(() => Promise.all([show(at), markMoment()]), showMoment);
    element.ariaBusy = "false";
  });

  /** @param {number} t */
  function moveTo(t) {
    const minute = Math.max(summary.earliest, Math.round(t));
    at = minute < summary.t ? minute : null;
    tell("");
    drawBar();
    showMoment();
  }

  /**
   * A parent may have been deleted, or be one that this token cannot read.
   * @param {Followed} followed
   */
  async function findParent(followed) {
    followed.summary = await followed.world.get("", { uid: summary.parent.uid }).catch((error) => {
      if (!(error.status < 429)) throw error;
    });
  }

  function drawLegend() {
    if (!parent) return legend.replaceChildren();
    /** @param {string} kind @param {string} text */
    const key = (kind, text) => h("span", { class: `timeline-key timeline-key-${kind}` }, text);
    legend.replaceChildren(
      key("own", summary.name),
      parent.summary
        ? key("parent", `${summary.parent.name}, its parent`)
        : h("span", {}, `Its parent, ${summary.parent.name}, is not here`),
      key("fork", `forked at ${momentText(summary.parent.at)}`),
    );
  }

  /** @type {() => Promise<void>} */
  const drawPlots = oneAtATime(() =>
    attempt(async () => {
      if (parent) await findParent(parent);
      const until =
        summary.t +
        (parent?.summary ? Math.round(PARENT_AHEAD * (summary.t - summary.earliest)) : 0);
      // The first drawing does not wait for a replay.
      for (const rough of plotted ? [false] : [true, false]) {
        const [ownPoints, parentPoints] = await Promise.all([
          own.load(summary, until, rough),
          parent?.summary ? parent.load(parent.summary, until, rough) : [],
        ]);
        for (const plot of plots)
          plot.draw({ own: ownPoints, parent: parentPoints, forkedAt: summary.parent?.at });
        drawLegend();
        await markMoment();
      }
      plotted = true;
    }, drawPlots),
  );

  slider.oninput = () => moveTo(slider.valueAsNumber);
  now.onclick = () => {
    moveTo(Infinity);
    slider.focus();
  };

  /** @param {any} latest @param {number | null} shown */
  function update(latest, shown) {
    if (latest.uid !== summary?.uid) {
      /** @param {Access} world */
      const follow = (world) => ({ world, load: createSeries(world) });
      own = follow(worldNamed(latest.name));
      form.hidden = !own.world.admin;
      parent = latest.parent && follow(worldNamed(latest.parent.name));
    }
    at = shown;
    summary = own.summary = latest;
    drawBar();
    drawPlots();
  }

  /** @param {any} latest */
  function showNow(latest) {
    if (latest.uid !== summary?.uid) return;
    summary = own.summary = latest;
    drawBar();
  }

  return { element, update, showNow };
}
