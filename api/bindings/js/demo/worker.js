// Stands in for a server: it runs every world, and keeps each that has changed in the browser.
import { Problem } from "./local/kith.js";
import { LocalKith } from "./local/local.js";
import { Runner } from "./local/runner.js";
import bundled from "./local/worlds.js";
import { openShelf } from "./shelf.js";

const SITE = `kith ${new URL(".", location.href).pathname}`;
const FIRST_WORLD = "town";
const KEEP_MS = 3000;
const LOCK_WAIT_MS = 3000;
// Opening a log replays it, so a longer history is kept only as its saved game.
const LOGGED_EVENTS_LIMIT = 1e6;

/** @type {Map<string, Runner>} */ const runners = new Map();
/** Where each world stood when it was last kept. @type {Map<string, string>} */
const kept = new Map();
/** Names of kept worlds that this version cannot open, and must not overwrite. */
const unreadable = new Set();
const local = new LocalKith(runners);

/** @param {Runner} runner */
function standing(runner) {
  const { t, inputs, speed } = runner.summary();
  return `${t} ${inputs} ${speed}`;
}

/** Only one tab may run the worlds, or each would overwrite what the other keeps. */
const takeLock = () =>
  new Promise((resolve, reject) => {
    if (!navigator.locks) return resolve(null); // Plain HTTP from another machine has none.
    const holdForGood = () => new Promise(() => resolve(null));
    const detail = "the worlds are open in another tab: close it, and reload this one";
    navigator.locks
      .request(SITE, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, holdForGood)
      .catch(() => reject(new Problem({ status: 409, detail })));
  });

/** @param {import("./shelf.js").Kept} world */
async function reopen({ name, speed, save, log }) {
  // A log of earlier rules is refused, but its saved game goes on.
  const runner = await Runner.open(name, log ?? save).catch(() => Runner.open(name, save));
  await runner.answer("PUT", "clock", { body: { speed } }, null);
  runners.set(name, runner);
  kept.set(name, standing(runner));
}

async function start() {
  await takeLock();
  const shelf = await openShelf(SITE);
  const stored = new Map((await shelf.all()).map((world) => [world.name, world]));
  for (const name of new Set([FIRST_WORLD, ...Object.keys(bundled), ...stored.keys()])) {
    const fresh = { name, speed: Number(name === FIRST_WORLD), save: bundled[name] };
    await reopen(stored.get(name) ?? fresh).catch((error) => {
      console.error(`The world "${name}" could not be opened.`, error);
      unreadable.add(name);
    });
  }
  return shelf;
}

const started = start();

/** @param {Runner} runner */
async function keep(runner) {
  const shelf = await started;
  const { name, speed, cursor } = runner.summary();
  const now = standing(runner);
  if (kept.get(name) === now) return;
  const log = cursor <= LOGGED_EVENTS_LIMIT ? runner.text("log") : undefined;
  await shelf.put({ name, speed, save: runner.text("save"), log });
  kept.set(name, now);
}

setInterval(() => {
  for (const runner of runners.values()) keep(runner).catch(console.error);
}, KEEP_MS);

/** It never replaces a world: a name that is taken gets a number. @param {File} file */
async function add(file) {
  const stem = file.name.replace(/(\.save)?\.[^.]*$/, "") || "world";
  const runner = await Runner.open(stem, file);
  for (let number = 2; runners.has(runner.name) || unreadable.has(runner.name); number++)
    runner.name = `${stem}-${number}`;
  runners.set(runner.name, runner);
  await keep(runner);
  return runner.summary();
}

/** A world that has run out of memory has none. @param {Runner} runner */
function summaries(runner) {
  try {
    return [runner.summary()];
  } catch {
    return [];
  }
}

const ROUTES = {
  "GET /v1/worlds": () => ({ worlds: [...runners.values()].flatMap(summaries) }),
  "POST /v1/worlds": add,
  "GET /v1/caller": () => ({ role: "admin" }),
  "GET /v1/openapi.json": async () => (await fetch("local/openapi.json")).json(),
};

/** A change is answered once it is kept, as a server's is. */
async function answer({ method, path, query, body }) {
  const shelf = await started;
  const route = ROUTES[`${method} ${path}`];
  if (route) return { body: await route(body), cursor: 0 };
  const runner = runners.get(decodeURIComponent(path.split("/")[3] ?? ""));
  if (runner && method === "DELETE") {
    runner.close();
    runners.delete(runner.name);
    await shelf.remove(runner.name);
    return { body: "", cursor: 0 };
  }
  const answered = await local.request(method, path, { query, body });
  if (method !== "GET") await keep(runner);
  return answered;
}

addEventListener("message", async ({ data }) => {
  try {
    postMessage({ id: data.id, answer: await answer(data) });
  } catch (error) {
    postMessage({ id: data.id, problem: error.document ?? { status: 500, detail: String(error) } });
  }
});
