// What many worlds cost a cluster: as nodes are added, as they come and go, and while asleep.
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { bytesOf, coresOf, storedBy, withCluster } from "./cluster-rig.js";
import { kept, mean, now, program, quantile, sized, start, stopwatch, sum } from "./tools.js";

export const RUNNING = { worlds: sized(300, 30), people: 20, speed: 0.2, rate: sized(30, 10) };
export const IDLE_WORLDS = sized(10000, 200);
const [SETTLING, MEASURED] = [sized(15, 5), sized(15, 5)];

// kith-load with `--worlds`. `finish` ends it early if need be, and gives its report if it passed.
function visit(url, options) {
  const words = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const child = start(program("kith-load"), [url, "--json", "--keep", ...words]);
  const output = text(child.stdout);
  return async function finish({ early } = {}) {
    if (early) child.kill("SIGUSR1");
    const [status] = await child.ended;
    if (status !== 0) throw new Error(`kith-load failed:\n${await output}`);
    const { inputs, errors } = JSON.parse(await output);
    return { inputs, errors };
  };
}

async function startRunning(cluster, worlds) {
  const front = await cluster.addFront();
  const finish = visit(front.url, { ...RUNNING, worlds, advance: 720, seconds: 900, patience: 60 });
  const isVisited = ({ speed, inputs }) => speed > 0 && inputs > 0;
  for (let visited = 0; visited < worlds; await sleep(2000))
    visited = (await front.ask("GET", "")).worlds.filter(isVisited).length;
  await sleep(1000 * SETTLING);
  return finish;
}

const copiesOn = (node) => readdirSync(node.data).filter((name) => name.endsWith(".db"));
const spreadOf = (numbers) => ({ mean: mean(numbers), most: Math.max(...numbers) });

export function measureNodes(count) {
  return withCluster(async (cluster) => {
    const { nodes, brokers } = cluster;
    const finish = await startRunning(cluster, RUNNING.worlds);
    const cores = await coresOf([...brokers, ...nodes], MEASURED);
    const taken = {
      cores: spreadOf(cores.slice(brokers.length)),
      bytes: spreadOf(nodes.map((node) => node.residentBytes)),
      copies: spreadOf(nodes.map((node) => copiesOn(node).length)),
      brokerCores: mean(cores.slice(0, brokers.length)),
    };
    return { ...taken, report: await finish({ early: true }) };
  }, count);
}

// For each change: how many worlds the node itself held, and how many other worlds any node fetched.
export function measureChurn() {
  return withCluster(async (cluster) => {
    const finish = await startRunning(cluster, RUNNING.worlds / 3);
    let alive = [...cluster.nodes];
    async function change(act) {
      const before = new Map(alive.map((node) => [node, new Set(copiesOn(node))]));
      const node = await act();
      await sleep(1000 * SETTLING);
      const share = new Set(copiesOn(node));
      alive = before.has(node) ? alive.filter((other) => other !== node) : [...alive, node];
      const fetched = alive.flatMap((one) =>
        copiesOn(one).filter((name) => !before.get(one)?.has(name)),
      );
      const others = fetched.filter((name) => !share.has(name));
      return { share: share.size, fetched: fetched.length, others: others.length };
    }
    const end = (signal) => async () => {
      await alive[1].stop(signal);
      return alive[1];
    };
    const added = await change(() => cluster.addNode());
    const [killed, stopped] = [await change(end("SIGKILL")), await change(end("SIGTERM"))];
    return { added, killed, stopped, report: await finish({ early: true }) };
  }, 8);
}

async function costOf({ nodes, brokers }) {
  const cores = await coresOf([...brokers, ...nodes], MEASURED);
  return {
    brokerCores: mean(cores.slice(0, brokers.length)),
    brokerBytes: bytesOf(brokers) / brokers.length,
    nodeCores: mean(cores.slice(brokers.length)),
    nodeBytes: bytesOf(nodes) / nodes.length,
  };
}

export function measureSleep() {
  return withCluster(
    async (cluster) => {
      const front = await cluster.addFront();
      await sleep(1000 * SETTLING);
      const empty = await costOf(cluster);
      const world = kept("inn.json");
      writeFileSync(world, JSON.stringify({ places: [{ id: "inn" }], people: [{ id: "ann" }] }));
      const making = { worlds: IDLE_WORLDS, "at-once": 48, world, followers: 0 };
      await visit(front.url, { ...making, seconds: 0.1, patience: 120, "no-replay": true })();
      const open = () => Promise.all(cluster.nodes.map((node) => node.metric("kith_open_worlds")));
      for (const deadline = now() + 90; now() < deadline && sum(await open());) await sleep(2000);
      const stillOpen = sum(await open());
      // A node that lost touch under that load checks each of its copies once.
      for (const deadline = now() + 90; now() < deadline;)
        if (mean(await coresOf(cluster.nodes, 3)) < 0.05) break;
      const asleep = await costOf(cluster);
      const stored = (await storedBy(cluster.brokers[0])).bytes / IDLE_WORLDS;
      const [first] = cluster.nodes;
      const fileBytes = mean(copiesOn(first).map((name) => statSync(join(first.data, name)).size));
      const [reads, changes] = [[], []];
      for (const { name } of (await front.ask("GET", "?limit=50")).worlds) {
        reads.push(await stopwatch(() => front.ask("GET", `/${name}`)));
        changes.push(
          await stopwatch(() => front.ask("POST", `/${name}/inputs/log`, { kind: "note" })),
        );
      }
      const waits = (seconds) => ({
        p50: 1000 * quantile(seconds, 0.5),
        most: 1000 * Math.max(...seconds),
      });
      return {
        stillOpen,
        empty,
        asleep,
        stored,
        fileBytes,
        read: waits(reads),
        change: waits(changes),
      };
    },
    3,
    ["--close-after", 1],
  );
}

// Makes empty streams like a world's, 50 at a time, until there are `count` or two
// minutes have passed. Gives how many the brokers made.
async function makeStreams(broker, count) {
  const socket = connect(broker.port, "127.0.0.1").on("error", () => {});
  await once(socket, "connect");
  socket.write('CONNECT {"verbose":false}\r\nSUB made 1\r\n');
  let [asked, made] = [0, 0];
  function ask() {
    const name = `s${asked++}`;
    const config = JSON.stringify({ name, num_replicas: 3, discard: "new" });
    socket.write(`PUB $JS.API.STREAM.CREATE.${name} made ${config.length}\r\n${config}\r\n`);
  }
  createInterface(socket).on("line", (line) => {
    if (line === "PING") socket.write("PONG\r\n");
    if (!line.startsWith("{")) return;
    if (!JSON.parse(line).error) made++;
    if (asked < count) ask();
  });
  while (asked < 50) ask();
  for (const deadline = now() + 120; made < count && now() < deadline;) await sleep(200);
  socket.destroy();
  return made;
}

export function measureStreams(count) {
  return withCluster(async (cluster) => {
    const streams = await makeStreams(cluster.brokers[0], count);
    await sleep(1000 * SETTLING);
    const cost = await costOf(cluster);
    const answers = await cluster.nodes[0].ask("PUT", "/inn", {}).then(Boolean, () => false);
    return { streams, answers, ...cost };
  }, 1);
}
