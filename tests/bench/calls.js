// Times every input, look, view and command, in a small and a large town of each of two kinds.
// calls.c draws the calls and makes them through kith.h. The same are then made over HTTP.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { layOut } from "./everything.js";
import {
  commandSeconds,
  fresh,
  jsonLines,
  kept,
  program,
  run,
  serve,
  sized,
  town,
} from "./tools.js";

const SIZES = { small: sized(300, 100), large: sized(30000, 1000) };

// The towns start at dawn or soon after, so this takes in the walk to work.
const MINUTES = 120;
const STAGED = "tests/bench/staged.json";

async function mapped(people) {
  const file = kept(`mapped-${people}.json`);
  const world = JSON.parse(await run(program("kith"), "generate", "--people", people));
  writeFileSync(file, JSON.stringify(layOut(world)));
  return file;
}

const TOWNS = { reference: (people) => town(sized(people, 25 * people)), mapped };

// A view's path takes some of the arguments, and the query takes the rest.
function address(path, args) {
  const rest = { ...args };
  const word = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const filled = path.replace(/{(\w+)}/g, (_, key) => {
    delete rest[key];
    return encodeURIComponent(word(args[key]));
  });
  const given = Object.entries(rest).filter(([, value]) => value !== null);
  return `/town/${filled}?${new URLSearchParams(given.map(([key, value]) => [key, word(value)]))}`;
}

const REQUESTS = {
  input: ({ name, args }) => ["POST", `/town/inputs/${name}`, JSON.stringify(args)],
  look: ({ name, args }) => ["GET", address(`looks/${name}`, args)],
  view: ({ name, args }) => ["GET", address(name, args)],
  order: ({ name, args }) => ["POST", `/town/${name}`, JSON.stringify(args)],
};

// What the server answers itself, and no table lists.
const serverCalls = (a, b) => [
  ...Object.entries({
    events: {},
    censuses: {},
    explain: { a, b },
    state: {},
    save: {},
    log: {},
    snapshots: {},
    tokens: {},
  }).map(([name, args]) => ({ kind: "view", name, args })),
  { kind: "order", name: "tokens", args: { role: "viewer" } },
  { kind: "order", name: "snapshots", args: {} },
  { kind: "order", name: "forks", args: { name: "fork" } },
  { kind: "view", name: "diff", args: { with: "fork" } },
];

async function overHttp(file, data, calls) {
  const server = await serve(data);
  await server.create("town", file);
  const timed = [{ kind: "command", name: "serve", seconds: server.threadSeconds }];
  await server.advance("town", MINUTES);
  const refused = new Map();
  for (const call of calls.filter(({ kind }) => REQUESTS[kind])) {
    const [method, path, body] = REQUESTS[call.kind](call);
    await server.idle();
    const began = server.threadSeconds;
    try {
      while (!(await server.send(method, `/v1/worlds${path}`, body)));
      timed.push({ ...call, seconds: server.threadSeconds - began });
    } catch (error) {
      // A query cannot spell every value that kith.h takes, so the server may refuse a read.
      if (method !== "GET" || error.code) throw error;
      refused.set(call.name, error);
    }
  }
  await server.stop();
  for (const [name, error] of refused) if (!timed.some((call) => call.name === name)) throw error;
  return timed;
}

async function commands(file, data, people, [a, b]) {
  const [log, span] = [`${data}/run.jsonl`, ["--minutes", 10]];
  const stored = ["--data", fresh("calls-stored")];
  const mod = fresh("calls-mod");
  mkdirSync(`${mod}/content`);
  writeFileSync(`${mod}/content/all.json`, JSON.stringify({ elements: [{ id: "tea" }] }));
  const timed = [];
  for (const [name, ...args] of [
    ["init", `${data}/small.json`],
    ["import fucine", mod],
    ["generate", "--people", people],
    ["check", file, ...span],
    ["run", file, ...span, "--log", log],
    ["replay", log],
    ["diff", log, log],
    ["explain", log, a, b],
    ["import log", log, "town", ...stored],
    ["export", "town", ...stored],
    ["verify", "town", ...stored],
    ["backup", "town", `${data}/copy.db`, ...stored],
  ]) {
    const seconds = await commandSeconds("/dev/null", ...name.split(" "), ...args);
    timed.push({ kind: "command", name, seconds });
  }
  return timed;
}

export async function calls() {
  const rows = new Map();
  for (const [town, make] of Object.entries(TOWNS))
    for (const [size, people] of Object.entries(SIZES)) {
      const [file, data] = [await make(people), fresh("calls")];
      const pair = JSON.parse(readFileSync(file))
        .people.slice(0, 2)
        .map(({ id }) => id);
      const accepted = jsonLines(await run(program("calls"), file, MINUTES, STAGED));
      const ways = {
        "`kith.h`": accepted,
        HTTP: await overHttp(file, data, [...serverCalls(...pair), ...accepted]),
        "`kith`": await commands(file, data, people, pair),
      };
      for (const [way, timed] of Object.entries(ways))
        for (const { kind, name, seconds } of timed) {
          const key = [kind, name, town, way].join();
          const row = rows.get(key) ?? { kind, name, town, way };
          rows.set(key, { ...row, [size]: Math.max(row[size] ?? 0, seconds) });
        }
    }
  const sorted = [...rows.values()].sort((a, b) => (b.large ?? 0) - (a.large ?? 0));
  writeFileSync(kept("calls.json"), JSON.stringify(sorted, null, 1));
  const worst = new Map();
  for (const row of sorted) {
    const call = `${row.kind} ${row.name}`;
    if (!worst.has(call)) worst.set(call, row);
  }
  const ten = (areCommands) =>
    [...worst.values()].filter(({ kind }) => (kind === "command") === areCommands).slice(0, 10);
  return {
    timed: worst.size,
    slowest: { calls: ten(false), commands: ten(true) },
  };
}
