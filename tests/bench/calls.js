// Times every input, look, view and command, in a small and a large town of each of two kinds.
// calls.c draws the calls and makes them through kith.h. The same are then made over HTTP.
import { readFileSync, writeFileSync } from "node:fs";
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
};

// The views that the server answers itself, and that no table lists.
const serverViews = (a, b) =>
  Object.entries({ events: {}, censuses: {}, explain: { a, b }, state: {}, save: {}, log: {} }).map(
    ([name, args]) => ({ kind: "view", name, args }),
  );

async function overHttp(file, data, calls) {
  const server = await serve(data);
  await server.create("town", file);
  await server.advance("town", MINUTES);
  const timed = [];
  for (const call of calls.filter(({ kind }) => REQUESTS[kind])) {
    const [method, path, body] = REQUESTS[call.kind](call);
    const began = server.threadSeconds;
    try {
      await server.send(method, `/v1/worlds${path}`, body);
      timed.push({ ...call, seconds: server.threadSeconds - began });
    } catch (error) {
      // A query cannot spell every value that kith.h takes, so the server may refuse a read.
      if (method !== "GET" || error.code) throw error;
    }
  }
  await server.stop();
  return timed;
}

async function commands(file, data, people, [a, b]) {
  const [log, span] = [`${data}/run.jsonl`, ["--minutes", 10]];
  const stored = ["--data", fresh("calls-stored")];
  const timed = [];
  for (const [name, ...args] of [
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
  const [rows, refused] = [new Map(), new Set()];
  for (const [town, make] of Object.entries(TOWNS))
    for (const [size, people] of Object.entries(SIZES)) {
      const [file, data] = [await make(people), fresh("calls")];
      const pair = JSON.parse(readFileSync(file))
        .people.slice(0, 2)
        .map(({ id }) => id);
      const drawn = jsonLines(await run(program("calls"), file, MINUTES));
      const accepted = drawn.filter(({ args }) => args);
      for (const { kind, name } of drawn) refused.add(`${kind} ${name}`);
      const ways = {
        "`kith.h`": accepted,
        HTTP: await overHttp(file, data, [...serverViews(...pair), ...accepted]),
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
    refused.delete(call);
    if (!worst.has(call)) worst.set(call, row);
  }
  const ten = (areCommands) =>
    [...worst.values()].filter(({ kind }) => (kind === "command") === areCommands).slice(0, 10);
  return {
    timed: worst.size,
    refused: [...refused],
    slowest: { calls: ten(false), commands: ten(true) },
  };
}
