// The table on a page of its own: table.html?world=scholar&who=isolde.
import { h } from "./dom.js";
import { createTable } from "./table.js";
import { clockText } from "./views.js";

const POLL_MS = 1000;
const field = (id) => document.getElementById(id);
const wanted = new URLSearchParams(location.search);

async function call(path, options) {
  const token = field("token").value;
  const response = await fetch(`v1/worlds${path}`, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.status === 401) field("token").parentElement.hidden = false;
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

const worldNamed = (name) => ({
  get: (path, query = {}) => call(`/${name}/${path}?${new URLSearchParams(query)}`),
  post: (path, body) => call(`/${name}/${path}`, { method: "POST", body: JSON.stringify(body) }),
});

// Fills a menu from [value, label] pairs, and gives what is chosen. Another choice reloads the page.
function offer(id, choices) {
  if (!choices.length) throw new Error(id === "world" ? "This server has no worlds." : "Nobody lives in this world.");
  const menu = field(id);
  menu.replaceChildren(...choices.map(([value, label]) => h("option", { value, selected: value === wanted.get(id) }, label)));
  menu.onchange = () => (location.search = new URLSearchParams({ world: field("world").value, [id]: menu.value }));
  return menu.value;
}

function complain(error) {
  field("status").textContent = error instanceof TypeError ? "The server is away. Trying again…" : error.message;
}

async function open() {
  const { worlds } = await call("");
  const name = offer("world", worlds.map((world) => [world.name, world.name]));
  const { people } = await worldNamed(name).get("people");
  const playersFirst = people.toSorted((a, b) => Boolean(b.player) - Boolean(a.player));
  const table = createTable(worldNamed(name), offer("who", playersFirst.map((person) => [person.id, person.name])));
  document.querySelector("main").replaceChildren(table.element);
  field("hour").onclick = () => worldNamed(name).post("advance", { minutes: 60 }).then(table.refresh).catch(complain);
  return { name, table };
}

for (let opened; ; await new Promise((resume) => setTimeout(resume, POLL_MS))) {
  try {
    opened ??= await open();
    const [{ t, speed }] = await Promise.all([call(`/${opened.name}`), opened.table.refresh()]);
    field("clock").textContent = `Day ${Math.floor(t / 1440)}, ${clockText(t)}${speed ? "" : " (paused)"}`;
    field("status").textContent = "";
  } catch (error) {
    complain(error);
  }
}
