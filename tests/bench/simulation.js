// What the simulation costs, with no server. Times are processor seconds.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useEveryModule } from "./everything.js";
import {
  DAY,
  commandSeconds,
  fresh,
  inTurns,
  jsonLines,
  kept,
  mean,
  probe,
  program,
  run,
  shared,
  sized,
  sum,
  town,
} from "./tools.js";

const FROM = 5;
const TO = 10;

async function cost(file, days = TO) {
  const lived = jsonLines(await probe("live", file, days));
  const measured = lived.slice(FROM, TO);
  const each = (key) =>
    sum(measured.map((day) => day[key])) / sum(measured.map((day) => day.people));
  const figures = ["seconds", "events", "actions", "meetings", "turns"].map((key) => [
    key,
    each(key),
  ]);
  return { ...Object.fromEntries(figures), bytes: lived.at(-1).peakBytes / lived.at(-1).people };
}

// Instructions per person-day.
async function instructions(people) {
  const folder = fresh(`cachegrind-${people}`);
  const options = [
    "-q",
    "--tool=cachegrind",
    "--cache-sim=no",
    `--cachegrind-out-file=${folder}/%p`,
  ];
  const lived = jsonLines(
    await run("valgrind", ...options, program("probe"), "count", await town(people), TO),
  );
  const by = (day) =>
    readFileSync(join(folder, String(lived[day - 1].child)), "utf8").match(/^summary: (\d+)/m)[1];
  return (by(TO) - by(FROM)) / sum(lived.slice(FROM).map((day) => day.people));
}

async function everyModule() {
  const file = kept("everything.json");
  writeFileSync(file, JSON.stringify(useEveryModule(JSON.parse(readFileSync(await town(1000))))));
  return { everything: await cost(file), reference: await reference(1000) };
}

// Person-years a second, over ten years of 12 days. People are as old in years as in the reference.
async function years() {
  const [yearDays, file] = [12, kept("years.json")];
  const world = JSON.parse(readFileSync(await town(100)));
  for (const person of world.people) person.born = Math.round((person.born * yearDays) / 365);
  world.moduleConfig = { ...world.moduleConfig, cradle: { year: yearDays * DAY } };
  writeFileSync(file, JSON.stringify(world));
  const lived = jsonLines(await probe("live", file, 10 * yearDays));
  const total = (key) => sum(lived.map((day) => day[key]));
  return { rate: total("people") / yearDays / total("seconds") };
}

async function loading() {
  const file = await town(100000);
  return inTurns(3, {
    kith: async () => Number(await probe("load", file)),
    jansson: async () => Number(await probe("parse", file)),
  });
}

// Five days of 1,000 people, with an input every ten minutes. Both commands write every event.
async function replay() {
  const [file, inputs, log] = [await town(1000), kept("inputs.jsonl"), kept("run.jsonl")];
  const input = (n) =>
    JSON.stringify({ t: 420 + 10 * n, method: "give", args: { id: `p${n % 40}`, item: "egg" } });
  writeFileSync(inputs, Array.from({ length: 720 }, (_, n) => `${input(n)}\n`).join(""));
  const seconds = (...args) => commandSeconds("/dev/null", ...args, "--json");
  return inTurns(3, {
    run: () => seconds("run", file, "--days", 5, "--inputs", inputs, "--log", log),
    replay: () => seconds("replay", log),
  });
}

// The small ones are taken before and after the large, and averaged.
async function against(people, others, days = TO) {
  const secondsAt = async (size) => (await cost(await town(size), days)).seconds;
  const costs = () =>
    inTurns(1, Object.fromEntries(others.map((size) => [size, () => secondsAt(size)])));
  const [before, seconds, after] = [await costs(), await secondsAt(people), await costs()];
  return {
    ...Object.fromEntries(others.map((size) => [size, mean([before[size], after[size]])])),
    [people]: seconds,
  };
}

const reference = shared(async (people) => cost(await town(people)));

export const counted = {
  activity: () => reference(1000),
  instructions: async () => ({ each: await instructions(1000) }),
  memory: async () => ({ bytes: (await cost(await town(10000), sized(30, TO))).bytes }),
};

export const timed = {
  scale: () => against(10000, [100, 1000]),
  years,
  modules: everyModule,
  loading,
  replay,
};

// The cost of a day has levelled off by day 5, and one day of so many people is sample enough.
export const long = {
  "scale-100000": () => against(100000, [1000], FROM + 1),
};
