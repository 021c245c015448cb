// The timeline: scrub through a world's past, fork it, and see its census plotted over its parent's.
//
// `worldNamed(name)` gives {get(path, query), post(path, body)}, with paths below /v1/worlds/{name}/
// and "" for the summary. Each resolves to the answer's JSON, or rejects with an Error that has the
// problem's detail as its message, and its `status`.
import { h } from "../dom.js";
import { momentText as timeText } from "../words.js";
import { createPlot } from "./plot.js";
import { createSeries } from "./series.js";

const DAY = 1440;
const RETRY_MS = 1000;
const PARENT_AHEAD = 0.25; // How far a parent is plotted beyond its fork, as a share of the fork's span.
const FIGURES = [
  { key: "mood", title: "Mean mood", digits: 2 },
  { key: "friendships", title: "Friendships", digits: 0 },
  { key: "grudges", title: "Grudges", digits: 0 },
  { key: "people", title: "Population", digits: 0 },
];

// Gives a function that has `work` run once more, and never twice at a time. So a drag asks the
// server for as many moments as it can serve, and always for the last.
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

// `show(at)` is to redraw whatever else shows the world, reading with `at=` unless that is null, and
// to settle once it has. `forked` gets a new fork's summary. Call update(summary, at) as the world
// or the moment in view changes.
export function createTimeline(worldNamed, { show, forked }) {
  let summary, own, parent;
  let at = null;
  let waiting; // The work whose success will clear the notice.

  const slider = h("input", { type: "range", step: 1, "aria-label": "Moment" });
  const moment = h("strong", { class: "timeline-moment" });
  const age = h("span", { class: "timeline-hint" });
  const now = h("button", { type: "button" }, "Back to now");
  const name = h("input", { pattern: "[a-z0-9_\\-]{1,64}", title: "1 to 64 of a-z 0-9 _ -", "aria-label": "Name of the fork", size: 18 });
  const fork = h("button", { class: "timeline-act" }, "Fork here");
  const form = h("form", {}, name, fork);
  const notice = h("p", { class: "timeline-notice", role: "alert" });
  const legend = h("p", { class: "timeline-legend" });
  const plots = FIGURES.map((figure) => createPlot(figure, moveTo));
  const element = h(
    "section",
    { class: "timeline", "aria-label": "Timeline" },
    h("div", { class: "timeline-bar" }, moment, age, now, form),
    slider,
    notice,
    h("div", { class: "timeline-plots" }, ...plots.map((plot) => plot.element)),
    legend,
  );

  function drawBar() {
    const t = at ?? summary.t;
    Object.assign(slider, { min: Math.floor(summary.earliest), max: Math.ceil(summary.t) });
    slider.value = at === null ? slider.max : at;
    slider.ariaValueText = moment.textContent = timeText(t);
    age.textContent = at === null ? "now" : `now is ${timeText(summary.t)}`;
    now.hidden = at === null;
    name.placeholder = `${summary.name.slice(0, 48)}-day-${Math.floor(t / DAY)}`;
    element.classList.toggle("timeline-past", at !== null);
  }

  // Null where it did not run then.
  async function censusAt(followed, t) {
    const { earliest, t: latest } = followed?.summary ?? {};
    if (!(t >= earliest && t <= latest)) return null;
    return (await followed.world.get("looks/census", t === latest ? {} : { at: t })).result;
  }

  // A long replay answers 503 and goes on, so asking again gets there.
  async function attempt(work, retry) {
    try {
      await work();
      if (waiting === retry) tell("");
    } catch (error) {
      const passing = error.status === 503 || !error.status;
      tell(error.status ? error.message : "The server is away.", passing && retry);
      if (!passing) return;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      retry();
    }
  }

  function tell(text, retry) {
    notice.textContent = text;
    waiting = retry;
  }

  async function markMoment() {
    const t = at ?? summary.t;
    const figures = await Promise.all([censusAt(own, t), censusAt(parent, t).catch(() => null)]);
    for (const plot of plots) plot.mark(t, ...figures);
  }

  const showMoment = oneAtATime(async () => {
    element.ariaBusy = true;
    await attempt(() => Promise.all([show(at), markMoment()]), showMoment);
    element.ariaBusy = false;
  });

  function moveTo(t) {
    const minute = Math.max(summary.earliest, Math.round(t));
    at = minute < summary.t ? minute : null;
    tell("");
    drawBar();
    showMoment();
  }

  // A parent may have been deleted, or be one that this token cannot read.
  async function findParent() {
    parent.summary = await parent.world.get("", { uid: summary.parent.uid }).catch((error) => {
      if (!(error.status < 429)) throw error;
    });
  }

  function drawLegend() {
    if (!parent) return legend.replaceChildren();
    const key = (kind, text) => h("span", { class: `timeline-key timeline-key-${kind}` }, text);
    legend.replaceChildren(
      key("own", summary.name),
      parent.summary ? key("parent", `${summary.parent.name}, its parent`) : h("span", {}, `Its parent, ${summary.parent.name}, is not here`),
      key("fork", `forked at ${timeText(summary.parent.at)}`),
    );
  }

  const drawPlots = oneAtATime(() =>
    attempt(async () => {
      if (parent) await findParent();
      const until = summary.t + (parent?.summary ? Math.round(PARENT_AHEAD * (summary.t - summary.earliest)) : 0);
      const [ownPoints, parentPoints] = await Promise.all([own.load(summary, until), parent?.summary ? parent.load(parent.summary, until) : []]);
      for (const plot of plots) plot.draw({ own: ownPoints, parent: parentPoints, forkedAt: summary.parent?.at, timeText });
      drawLegend();
      await markMoment();
    }, drawPlots),
  );

  slider.oninput = () => moveTo(slider.valueAsNumber);
  now.onclick = () => {
    moveTo(Infinity);
    slider.focus();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    fork.disabled = true;
    try {
      forked(await own.world.post("forks", { name: name.value || name.placeholder, at }));
      name.value = "";
      tell("");
    } catch (error) {
      tell(error.message);
    }
    fork.disabled = false;
  };

  function update(latest, shown) {
    if (latest.uid !== summary?.uid) {
      const follow = (world) => ({ world, load: createSeries(world) });
      own = follow(worldNamed(latest.name));
      parent = latest.parent && follow(worldNamed(latest.parent.name));
    }
    at = shown;
    summary = own.summary = latest;
    drawBar();
    drawPlots();
  }

  return { element, update };
}
