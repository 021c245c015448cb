// A cluster for the benchmarks to measure: three brokers, some nodes and nginx, all on loopback.
import { once } from "node:events";
import { mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Server, fresh, kept, now, program, start, sum } from "./tools.js";

// What the brokers and nodes of the last run said.
const log = openSync(kept("cluster.log"), "w");

async function freePorts(count) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}

// Tries until `attempt` gives something and does not throw.
export async function until(attempt) {
  for (const deadline = now() + 60; now() < deadline; await sleep(20)) {
    const outcome = await attempt().catch(() => undefined);
    if (outcome) return outcome;
  }
  throw new Error(`this never came about: ${attempt}`);
}

const urlsOf = (ports) => ports.map((port) => `nats://127.0.0.1:${port}`).join(",");

async function startBrokers(folder) {
  const ports = await freePorts(9);
  const [clients, routes, monitors] = [0, 3, 6].map((first) => ports.slice(first, first + 3));
  return clients.map((port, n) => {
    const options = {
      store_dir: join(folder, `nats${n}`),
      name: `nats${n}`,
      addr: "127.0.0.1",
      port,
      http_port: monitors[n],
      cluster_name: "kith",
      cluster: urlsOf([routes[n]]),
      routes: urlsOf(routes),
    };
    const words = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
    const child = start("nats-server", ["--jetstream", ...words], log);
    return Object.assign(new Server(child, `http://127.0.0.1:${monitors[n]}`), { port });
  });
}

class Cluster {
  nodes = [];
  fronts = [];

  constructor(folder, brokers, options) {
    Object.assign(this, { folder, brokers, options });
  }

  async addNode() {
    const data = join(this.folder, `node${this.nodes.length}`);
    const nats = urlsOf(this.brokers.map(({ port }) => port));
    const words = ["--data", data, "--listen", "127.0.0.1:0", "--nats", nats, ...this.options];
    const child = start(program("kith"), ["serve", ...words], log);
    for await (const line of createInterface(child.stdout)) {
      this.nodes.push(Object.assign(new Server(child, line), { data }));
      return this.nodes.at(-1);
    }
    throw new Error(`the node did not start in ${data}`);
  }

  // nginx, with the project's configuration, in front of the nodes that there are now.
  async addFront() {
    const [prefix, [port]] = [join(this.folder, "nginx"), await freePorts(1)];
    const shipped = (name) => readFileSync(`docker/cluster/${name}`, "utf8");
    const forEachNode = (line) =>
      this.nodes.map(({ url }) => line.replace("127.0.0.1:8081", new URL(url).host)).join("");
    mkdirSync(prefix);
    writeFileSync(
      join(prefix, "nginx.conf"),
      shipped("nginx.conf").replace("listen 8080", `listen 127.0.0.1:${port}`),
    );
    writeFileSync(
      join(prefix, "nodes.conf"),
      shipped("nodes-by-address.conf")
        .replace(/.*:8082 .*\n/, "")
        .replace(/.*:8081 .*\n/, forEachNode),
    );
    const globals = `daemon off; user ${userInfo().username};`;
    const words = ["-p", prefix, "-e", "stderr", "-c", "nginx.conf", "-g", globals];
    const front = new Server(start("nginx", words, "ignore"), `http://127.0.0.1:${port}`);
    this.fronts.push(front);
    await until(() => front.send("GET", "/healthz"));
    return front;
  }
}

// Gives what `work` does with a cluster of its own, whose nodes are given these options.
export async function withCluster(work, nodes = 2, options = []) {
  const folder = fresh("cluster");
  const cluster = new Cluster(folder, await startBrokers(folder), options);
  try {
    while (cluster.nodes.length < nodes) await cluster.addNode();
    for (const node of cluster.nodes)
      await until(async () => (await node.metric("kith_cluster_nodes")) === nodes);
    return await work(cluster);
  } finally {
    await Promise.all(cluster.fronts.map((front) => front.stop()));
    await Promise.all([...cluster.nodes, ...cluster.brokers].map((one) => one.stop("SIGKILL")));
    rmSync(folder, { recursive: true });
  }
}

// The cores that each server uses, on average over so many seconds.
export async function coresOf(servers, seconds) {
  const [before, began] = [servers.map((server) => server.processorSeconds), now()];
  await sleep(1000 * seconds);
  return servers.map((server, n) => (server.processorSeconds - before[n]) / (now() - began));
}

export const bytesOf = (servers) => sum(servers.map((server) => server.residentBytes));
export const storedBy = async (broker) => JSON.parse(await broker.send("GET", "/jsz"));
