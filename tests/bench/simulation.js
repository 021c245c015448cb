// What the simulation costs, with no server. Times are processor seconds.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useEveryModule } from "./everything.js";
import {
  fresh,
  inTurns,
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

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function cost(file, days = TO) {
  const lived = lines(await probe("live", file, days));
  const measured = lived.slice(FROM, TO);
  const each = (key) =>
    sum(measured.map((day) => day[key])) / sum(measured.map((day) => day.people));
  const figures = ["seconds", "events", "actions", "meetings", "turns"].map((key) => [
    key,
    each(key),
  ]);
  return { ...Object.fromEntries(figures), bytes: lived.at(-1).peakBytes / lived.at(-1).people };
}

// Instructions per person-day. Both tools count the same; cachegrind is several times quicker.
async function instructions(tool, people) {
  const folder = fresh(`${tool}-${people}`);
  const options = ["-q", `--tool=${tool}`, "--cache-sim=no", `--${tool}-out-file=${folder}/%p`];
  const lived = lines(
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
  const timing = 'TIMEFORMAT="%U %S"; { time "$@" --json >/dev/null; } 2>&1';
  const seconds = async (...args) =>
    sum((await run("bash", "-c", timing, "-", program("kith"), ...args)).split(" ").map(Number));
  return inTurns(3, {
    run: () => seconds("run", file, "--days", 5, "--inputs", inputs, "--log", log),
    replay: () => seconds("replay", log),
  });
}

// The small ones are taken before and after the large, and averaged.
async function against(people, ...others) {
  const costs = () =>
    inTurns(
      3,
      Object.fromEntries(
        others.map((size) => [size, async () => (await cost(await town(size))).seconds]),
      ),
    );
  const [before, { seconds }, after] = [
    await costs(),
    await cost(await town(people)),
    await costs(),
  ];
  return {
    ...Object.fromEntries(others.map((size) => [size, mean([before[size], after[size]])])),
    [people]: seconds,
  };
}

const reference = shared(async (people) => cost(await town(people)));

export const counted = {
  activity: () => reference(1000),
  instructions: async () => ({ each: await instructions("callgrind", 1000) }),
  memory: async () => ({ bytes: (await cost(await town(10000), sized(30, TO))).bytes }),
};

export const timed = {
  scale: () => against(10000, 100, 1000),
  modules: everyModule,
  loading,
  replay,
};

export const long = {
  "scale-100000": () => against(100000, 1000),
  "instructions-100000": async () => ({
    base: await instructions("cachegrind", 1000),
    large: await instructions("cachegrind", 100000),
  }),
};
