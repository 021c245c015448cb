// `make bench-cluster`: measures what a cluster costs, and rewrites the tables of
// docs/operations/scaling.md. ROWS picks some of the rows, and the others keep their figures.
// Everything runs on this machine, over loopback.
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { cpus, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { bytesOf, coresOf, storedBy, until, withCluster } from "./cluster-rig.js";
import {
  IDLE_WORLDS,
  measureChurn,
  measureNodes,
  measureSleep,
  measureStreams,
} from "./cluster-worlds.js";
import { figures, sizing } from "./scaling.js";
import * as tools from "./tools.js";

const { load, median, now, quantile, sized, small, sum } = tools;
const RESULTS = "tests/bench/cluster-results.json";
const PAGE = "docs/operations/scaling.md";
const [ROUNDS, SECONDS, WORLDS] = [sized(3, 1), sized(5, 2), sized(50, 10)];
const STEADY = { rate: 200, writers: 8 };
const ALL_OPEN = ["--idle-memory", 4096];
const FLAT_OUT = { rate: 0, writers: 64 };

// Inputs

const plan = { people: 1000, seconds: SECONDS, pollers: 0, followers: 0, "no-replay": true };
const inputsTo = async (server, pace) => (await load(server, { ...plan, ...pace })).inputs;

// The nodes, with the world's leader first, once the node that made it has had time to hand it over.
async function byRole(nodes, world) {
  await sleep(1500);
  const { leader } = await nodes[0].ask("GET", `/${world}`);
  return nodes.toSorted((a, b) => (b.url === leader) - (a.url === leader));
}

// The load's world has a random name, so either node may lead it. A run counts only if the node that
// it is sent to has the role that is wanted. Gives the inputs, and what `watch` finds meanwhile.
async function inputsInRole(nodes, leads, pace, watch = async () => {}) {
  for (;;) {
    const loading = inputsTo(nodes[0], pace);
    const world = await tools.scratchWorld(nodes[0]);
    const [leader, follower] = await byRole(nodes, world);
    const watched = await watch(leader, follower, world);
    const inputs = await loading;
    if ((leader === nodes[0]) === leads) return { inputs, watched };
  }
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

const bothStreams = (leader, follower, world) => [
  arrivals(leader, world),
  arrivals(follower, world),
];

function lagBetween([first, second]) {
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
    leader: async (pace) => (await inputsInRole(nodes, true, pace)).inputs,
    follower: async (pace) => (await inputsInRole(nodes, false, pace)).inputs,
    lag: async (pace) => lagBetween((await inputsInRole(nodes, true, pace, bothStreams)).watched),
  };
  const measures = Object.entries(ways).flatMap(([name, way]) => [
    [`${name}Steady`, () => way(STEADY)],
    [`${name}FlatOut`, () => way(FLAT_OUT)],
  ]);
  return inRounds(Object.fromEntries(measures));
}

// Many worlds

// What each world adds, to one node and to one broker.
async function measureWorlds({ nodes, brokers = [] }) {
  const groups = [nodes, brokers];
  const coresUsed = () =>
    Promise.all(groups.map(async (group) => sum(await coresOf(group, 2 * SECONDS))));
  const each = (total, n) => total / WORLDS / groups[n].length;
  const [idle, empty] = [await coresUsed(), groups.map(bytesOf)];
  const names = Array.from({ length: WORLDS }, (_, n) => `w${n}`);
  const file = await tools.town(100);
  for (const [n, name] of names.entries()) {
    await nodes[n % nodes.length].create(name, file);
    await nodes[0].advance(name, 12 * 60);
  }
  const cores = async () => (await coresUsed()).map((used, n) => each(used - idle[n], n));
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
  return withCluster(async ({ nodes: both, brokers }) => {
    await until(async () => both[0].create("town", await tools.town(1000)));
    await both[1].ask("PUT", "/town/clock", { speed: 10 });
    await sleep(3000 + 500 * Math.random());
    const nodes = await byRole(both, "town");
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
  const { cluster } = streams.find(({ name }) => name.startsWith("kith-town~"));
  return brokers[cluster.leader.at(-1)];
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

const rows = {
  inputs: () =>
    tools.withServer((single) => withCluster(({ nodes }) => measureInputs(single, nodes))),
  worlds: async () => ({
    alone: await tools.withServer((single) => measureWorlds({ nodes: [single] }), ALL_OPEN),
    shared: await withCluster(measureWorlds, 2, ALL_OPEN),
  }),
  outages: measureOutages,
  nodes: async () => ({ three: await measureNodes(3), nine: await measureNodes(9) }),
  churn: measureChurn,
  sleep: measureSleep,
  streams: async () => [await measureStreams(IDLE_WORLDS / 10), await measureStreams(IDLE_WORLDS)],
};
const isTrial = small || process.env.DRY;
const taken = JSON.parse(readFileSync(RESULTS, "utf8"));
for (const row of process.env.ROWS?.match(/\S+/g) ?? Object.keys(rows)) {
  if (!Object.hasOwn(rows, row)) throw new Error(`the rows are: ${Object.keys(rows).join(" ")}`);
  console.error(`Measuring ${row}`);
  taken[row] = await rows[row]();
  if (!isTrial) writeFileSync(RESULTS, `${JSON.stringify(taken, null, 2)}\n`);
}

const machine = `Measured on ${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB.`;
const tables = { figures: `${figures(taken)}\n\n${machine}`, sizing: sizing(taken) };
console.log(Object.values(tables).join("\n\n"));
if (isTrial) {
  console.log("\nThis was a trial: nothing is written.");
} else {
  const places = /(?<=<!-- (figures|sizing) -->\n).*?(?=<!-- end -->)/gs;
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(places, (_, name) => `${tables[name]}\n`),
  );
  console.log(`\nWritten to ${PAGE}.`);
}
