// The timeline on a page of its own: timeline.html?world=town.
import { h } from "../table/dom.js";
import { createTimeline, timeText } from "./timeline.js";

const POLL_MS = 1000;
const PEOPLE_SHOWN = 200;
const field = (id) => document.getElementById(id);
const goTo = (world) => (location.search = new URLSearchParams({ world }));
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

async function call(path, options) {
  const token = field("token").value;
  const response = await fetch(`v1/worlds${path}`, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.status === 401) field("token").parentElement.hidden = false;
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

const worldNamed = (name) => ({
  get: (path, query = {}) => call(`/${name}${path && "/"}${path}?${new URLSearchParams(query)}`),
  post: (path, body) => call(`/${name}/${path}`, { method: "POST", body: JSON.stringify(body) }),
});

function complain(error) {
  field("status").textContent = error instanceof TypeError ? "The server is away. Trying again…" : error.message;
}

const row = (label, text) => h("li", {}, h("small", {}, label), h("span", {}, text));

async function showMoment(world, at) {
  const when = at === null ? {} : { at };
  const [{ people }, { places }, { beats }] = await Promise.all([
    world.get("people", { ...when, limit: PEOPLE_SHOWN }),
    world.get("places", when),
    world.get("chronicle", { ...when, read: "recap", limit: 8 }),
  ]);
  const placeNames = new Map(places.map((place) => [place.id, place.name]));
  const groups = Map.groupBy(people, (person) => placeNames.get(person.place) ?? person.place ?? "On the way");
  field("people").replaceChildren(...[...groups].map(([place, there]) => row(place, there.map((person) => person.name).join(", "))));
  field("news").replaceChildren(...beats.map((beat) => row(timeText(beat.t), beat.text)));
}

async function open() {
  const { worlds } = await call("");
  if (!worlds.length) throw new Error("This server has no worlds.");
  const menu = field("world");
  const wanted = new URLSearchParams(location.search).get("world");
  menu.replaceChildren(...worlds.map(({ name }) => h("option", { value: name, selected: name === wanted }, name)));
  menu.onchange = () => goTo(menu.value);
  const world = worldNamed(menu.value);
  const timeline = createTimeline(worldNamed, { show: (at) => showMoment(world, at), forked: (fork) => goTo(fork.name) });
  document.querySelector("main").replaceChildren(timeline.element);
  field("day").onclick = () => world.post("advance", { minutes: 1440 }).catch(complain);
  return { world, timeline };
}

for (let opened, shown; ; await pause(POLL_MS)) {
  try {
    opened ??= await open();
    const summary = await opened.world.get("");
    opened.timeline.update(summary);
    if (opened.timeline.at() === null && summary.cursor !== shown) await showMoment(opened.world, null);
    shown = summary.cursor;
    field("status").textContent = "";
  } catch (error) {
    complain(error);
  }
}
