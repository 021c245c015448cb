// The ball on a page of its own: ball.html?world=masquerade&who=Wren.
import { h } from "../table/dom.js";
import { createBall } from "./ball.js";

const POLL_MS = 1000;
const field = (id) => document.getElementById(id);
const wanted = new URLSearchParams(location.search);

async function call(path, options) {
  const token = field("token").value;
  const response = await fetch(`v1/worlds${path}`, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.status === 401) field("token").parentElement.hidden = false;
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

const worldNamed = (name) => ({
  get: (path, query = {}) => call(`/${encodeURIComponent(name)}/${path}?${new URLSearchParams(query)}`),
  post: (path, body) => call(`/${encodeURIComponent(name)}/${path}`, { method: "POST", body: JSON.stringify(body) }),
});

// Fills a menu, and gives what is chosen. What the address names needs no list, which a player's token may not read.
async function offer(id, list, whenEmpty) {
  const choices = await list().catch((error) => (wanted.has(id) ? [wanted.get(id)] : Promise.reject(error)));
  if (!choices.length) throw new Error(whenEmpty);
  const menu = field(id);
  menu.replaceChildren(...choices.map((value) => h("option", { value, selected: value === wanted.get(id) }, value)));
  menu.onchange = () => (location.search = new URLSearchParams({ world: field("world").value, [id]: menu.value }));
  return menu.value;
}

async function open() {
  const worlds = async () => (await call("")).worlds.map((world) => world.name).sort((a, b) => (b === "masquerade") - (a === "masquerade"));
  const world = worldNamed(await offer("world", worlds, "This server has no worlds. Try: kith serve masquerade"));
  const players = async () => (await world.get("people")).people.filter((person) => person.player).map((person) => person.id);
  const ball = createBall(world, await offer("who", players, "This world has no player. Try: kith serve masquerade"));
  document.querySelector("main").replaceChildren(ball.element);
  return ball;
}

for (let ball; ; await new Promise((resume) => setTimeout(resume, POLL_MS))) {
  try {
    ball ??= await open();
    await ball.refresh();
    field("status").textContent = "";
  } catch (error) {
    field("status").textContent = error instanceof TypeError ? "The server is away. Trying again…" : error.message;
  }
}
