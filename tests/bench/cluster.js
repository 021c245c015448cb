// `make bench-cluster`: measures what a cluster costs against a single server, and rewrites the two
// tables of docs/operations/scaling.md. Everything runs on this machine, over loopback.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { figures, sizing } from "./scaling.js";
import * as tools from "./tools.js";

const { Server, load, median, now, program, quantile, sized, small, start, sum } = tools;
const PAGE = "docs/operations/scaling.md";
const [ROUNDS, SECONDS, WORLDS] = [sized(3, 1), sized(5, 2), sized(50, 10)];
const STEADY = { rate: 200, writers: 8 };
const FLAT_OUT = { rate: 0, writers: 64 };

// Inputs

const plan = { people: 1000, seconds: SECONDS, pollers: 0, followers: 0, "no-replay": true };
const inputsTo = async (server, pace) => (await load(server, { ...plan, ...pace })).inputs;

// kith-load makes its world at its first URL, whose node then leads it, and gives each writer the
// next URL.
async function inputsThrough([leader, follower], pace) {
  const urls = [leader.url, ...Array(pace.writers).fill(follower.url)];
  return inputsTo({ url: urls }, pace);
}

// When each of a stream's events arrived, as [seq, seconds], a pair for each read.
function arrivals(server, world) {
  const seen = [];
  const url = `${server.url}/v1/worlds/${world}/events`;
  const request = get(url, { headers: { Accept: "text/event-stream" } }, (response) =>
    response.on("data", (bytes) => {
      const seq = parseInt(bytes.toString("latin1", bytes.lastIndexOf("id: ") + 4), 10);
      if (bytes.includes("id: ") && seq > (seen.at(-1)?.[0] ?? 0)) seen.push([seq, now()]);
    }),
  );
  request.on("error", () => {});
  return seen;
}

async function lagUnder([leader, follower], pace) {
  const loading = inputsTo(leader, pace);
  const world = await tools.scratchWorld(leader);
  const [first, second] = [arrivals(leader, world), arrivals(follower, world)];
  await loading;
  const lags = [];
  let next = 0;
  for (const [seq, time] of first.filter(([seq]) => seq >= second[0][0])) {
    while (next < second.length && second[next][0] < seq) next++;
    if (next < second.length) lags.push(1000 * Math.max(0, second[next][1] - time));
  }
  return { p50: median(lags), p99: quantile(lags, 0.99) };
}

// The median of each figure, over rounds in which the measures take turns.
async function inRounds(measures) {
  const taken = Object.keys(measures).map((name) => [name, []]);
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, results] of taken) results.push(await measures[name]());
  const middle = (results) =>
    Object.fromEntries(
      Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]),
    );
  return Object.fromEntries(taken.map(([name, results]) => [name, middle(results)]));
}

function measureInputs(single, nodes) {
  const ways = {
    single: (pace) => inputsTo(single, pace),
    leader: (pace) => inputsTo(nodes[0], pace),
    follower: (pace) => inputsThrough(nodes, pace),
    lag: (pace) => lagUnder(nodes, pace),
  };
  const measures = Object.entries(ways).flatMap(([name, way]) => [
    [`${name}Steady`, () => way(STEADY)],
    [`${name}FlatOut`, () => way(FLAT_OUT)],
  ]);
  return inRounds(Object.fromEntries(measures));
}

// Many worlds

// Cores in use by each group of servers, on average.
async function coresOf(groups) {
  const used = () => groups.map((group) => sum(group.map((server) => server.processorSeconds)));
  const [before, began] = [used(), now()];
  await sleep(2000 * SECONDS);
  return used().map((seconds, n) => (seconds - before[n]) / (now() - began));
}

const storedBy = async (broker) => JSON.parse(await broker.send("GET", "/jsz"));

// What each world adds, to one node and to one broker.
async function measureWorlds(nodes, brokers = []) {
  const groups = [nodes, brokers];
  const bytesOf = (group) => sum(group.map((server) => server.residentBytes));
  const each = (total, n) => total / WORLDS / groups[n].length;
  const [idle, empty] = [await coresOf(groups), groups.map(bytesOf)];
  const names = Array.from({ length: WORLDS }, (_, n) => `w${n}`);
  const file = await tools.town(100);
  for (const [n, name] of names.entries()) {
    await nodes[n % nodes.length].create(name, file);
    await nodes[0].advance(name, 12 * 60);
  }
  const cores = async () => (await coresOf(groups)).map((used, n) => each(used - idle[n], n));
  await sleep(1000 * SECONDS);
  const paused = await cores();
  for (const name of names) await nodes[0].ask("PUT", `/${name}/clock`, { speed: 1 });
  const [before, began] = [brokers[0] && (await storedBy(brokers[0])), now()];
  const running = await cores();
  const after = brokers[0] && (await storedBy(brokers[0]));
  const growth = (key) => (after?.[key] - before?.[key]) / WORLDS / (now() - began);
  const bytes = groups.map((group, n) => each(bytesOf(group) - empty[n], n));
  return { paused, running, bytes, messages: growth("messages"), stored: growth("bytes") };
}

// Failures. Each is timed from the signal until an input is acknowledged again.

async function outage(pick, signal) {
  return withCluster(async (nodes, brokers) => {
    await until(async () => nodes[0].create("town", await tools.town(1000)));
    await nodes[1].ask("PUT", "/town/clock", { speed: 10 });
    await sleep(3000 + 500 * Math.random());
    const victim = await pick(nodes, brokers);
    const began = now();
    const ended = victim.stop(signal);
    await sleep(20);
    await until(() => nodes[1].ask("POST", "/town/inputs/log", { kind: "note" }));
    const seconds = now() - began;
    await ended;
    return seconds;
  });
}

async function leaderOfStream(nodes, brokers) {
  const report = JSON.parse(await brokers[0].send("GET", "/jsz?streams=true"));
  const streams = report.account_details.flatMap((account) => account.stream_detail ?? []);
  return brokers[streams.find(({ name }) => name === "kith-town").cluster.leader.at(-1)];
}

async function measureOutages() {
  const kinds = {
    killed: () => outage(([leader]) => leader, "SIGKILL"),
    stopped: () => outage(([leader]) => leader, "SIGTERM"),
    broker: () => outage(leaderOfStream, "SIGKILL"),
  };
  const outages = {};
  for (const [name, measure] of Object.entries(kinds)) {
    outages[name] = [];
    for (let round = 0; round < ROUNDS; round++) outages[name].push(await measure());
  }
  return outages;
}

const busy = loadavg()[0];
console.error("Measuring inputs and lag");
const inputs = await tools.withServer((single) =>
  withCluster((nodes) => measureInputs(single, nodes)),
);
console.error("Measuring worlds");
const alone = await tools.withServer((single) => measureWorlds([single]));
const shared = await withCluster(measureWorlds);
console.error("Measuring failures");
const taken = { inputs, alone, shared, outages: await measureOutages() };

const machine =
  `Measured on ${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
  `whose load average was ${busy.toFixed(1)} beforehand.`;
const tables = { figures: `${figures(taken)}\n\n${machine}`, sizing: sizing(taken) };
console.log(Object.values(tables).join("\n\n"));
if (small || process.env.DRY) {
  console.log("\nThis was a trial: nothing is written.");
} else {
  const places = /(?<=<!-- (figures|sizing) -->\n).*?(?=<!-- end -->)/gs;
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(places, (_, name) => `${tables[name]}\n`),
  );
  console.log(`\nWritten to ${PAGE}.`);
}
