// The tables of docs/operations/scaling.md, from what cluster.js has measured.
import { IDLE_WORLDS, RUNNING } from "./cluster-worlds.js";
import { median } from "./tools.js";

const figure = (number, digits = 3) =>
  number.toLocaleString("en", { maximumSignificantDigits: digits });
const rows = (lines) =>
  lines
    .toSpliced(
      1,
      0,
      lines[0].map(() => "---"),
    )
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");

const spread = ({ p50, p99 }) => `${figure(p50, 2)} ms; ${figure(p99, 2)} ms`;
const millicores = (cores) => `${figure(1000 * cores, 2)} ms/s`;
const megabytes = (bytes) => `${figure(bytes / 1e6, 2)} MB`;
const outage = (seconds) => `${figure(median(seconds), 2)} s; ${figure(Math.max(...seconds), 2)} s`;

const times = (after, before) => `${(after / before).toFixed(2)}×`;

function nodesTable({ three, nine }) {
  const row = (title, key, unit) => [
    title,
    ...[three, nine].map((taken) => `${unit(taken[key].mean)}; ${unit(taken[key].most)}`),
    `${times(nine[key].mean, three[key].mean)}; ${times(nine[key].most, three[key].most)}`,
  ];
  return rows([
    [
      `A node, with ${RUNNING.worlds} running worlds: mean; most`,
      "3 nodes",
      "9 nodes",
      "9 against 3",
    ],
    row("Processor time", "cores", millicores),
    row("Resident memory", "bytes", megabytes),
    row("Copies", "copies", figure),
  ]);
}

function churnTable({ added, killed, stopped }) {
  const row = (title, { share, fetched, others }) => [title, share, fetched, others];
  return rows([
    ["Under load, a node is", "Its copies", "Copies fetched", "Of worlds that it lacked"],
    row("Added, as the ninth", added),
    row("Killed", killed),
    row("Stopped", stopped),
  ]);
}

function idleTables({ stillOpen, empty, asleep, read, change }, streams) {
  const cost = (cores, bytes) => `${millicores(cores)}; ${megabytes(bytes)}`;
  const broker = (taken) => cost(taken.brokerCores, taken.brokerBytes);
  const node = (taken) => cost(taken.nodeCores, taken.nodeBytes);
  const wait = ({ p50, most }) => `${figure(p50, 2)} ms; ${figure(most, 2)} ms`;
  return [
    rows([
      ["Processor time; memory", "Each broker", "Each of 3 nodes"],
      ["No worlds", broker(empty), node(empty)],
      [
        `${figure(IDLE_WORLDS)} idle worlds, with ${stillOpen} copies open`,
        broker(asleep),
        node(asleep),
      ],
      ...streams.map((taken) => [
        `${figure(taken.streams)} empty streams instead`,
        taken.answers ? broker(taken) : `No figure; ${megabytes(taken.brokerBytes)}`,
        "",
      ]),
    ]),
    rows([
      ["A sleeping world's first", "Median; longest"],
      ["Read", wait(read)],
      ["Change", wait(change)],
    ]),
  ];
}

export function figures({ inputs, worlds, outages, nodes, churn, sleep, streams }) {
  const { alone, shared } = worlds;
  const ways = ["single", "leader", "follower"];
  const steady = ways.map((way) => inputs[`${way}Steady`]);
  const flatOut = ways.map((way) => inputs[`${way}FlatOut`]);
  const rate = ({ perSecond }) =>
    `${figure(perSecond)}/s, ${(perSecond / flatOut[0].perSecond).toFixed(2)}×`;
  const perWorld = (key, unit) => [alone[key][0], ...shared[key]].map(unit);
  return [
    nodesTable(nodes),
    churnTable(churn),
    ...idleTables(sleep, streams),
    rows([
      ["Inputs", "A single server", "Sent to the leader", "Sent to a follower"],
      ["Latency at 200 a second: p50; p99", ...steady.map(spread)],
      ["Throughput from 64 writers", ...flatOut.map(rate)],
      ["Latency then: p50; p99", ...flatOut.map(spread)],
    ]),
    rows([
      ["A follower's lag", "p50; p99"],
      ["At 200 inputs a second", spread(inputs.lagSteady)],
      ["With 64 writers flat out", spread(inputs.lagFlatOut)],
    ]),
    rows([
      ["Each open world of 100 people", "A single server", "Each node", "Each broker"],
      ["Processor time, paused", ...perWorld("paused", (cores) => millicores(Math.max(cores, 0)))],
      ["Processor time at speed 1", ...perWorld("running", millicores)],
      ["Resident memory", ...perWorld("bytes", megabytes)],
      [
        "Stored at speed 1",
        "",
        "",
        `${figure(shared.messages, 2)} messages/s, ${figure(shared.stored, 2)} B/s`,
      ],
    ]),
    rows([
      ["No input is taken after", "Median; longest"],
      ["The leader is killed", outage(outages.killed)],
      ["The leader is stopped by SIGTERM", outage(outages.stopped)],
      ["The broker that leads the stream is killed", outage(outages.broker)],
    ]),
  ].join("\n\n");
}

// The assumptions that the page states.
const [WORLDS, CLUSTERS, RUNNING_SHARE, COPIES, HEADROOM] = [1e6, 20, 0.01, 3, 2];
const [CORES_A_NODE, SPARE_NODES] = [4, 1];

export function sizing({
  nodes: { nine },
  worlds: { shared },
  sleep: { empty, asleep, stored, fileBytes },
}) {
  const worlds = WORLDS / CLUSTERS;
  const running = worlds * RUNNING_SHARE;
  const open = (running * 9 * nine.copies.mean) / RUNNING.worlds;
  const cores = HEADROOM * open * shared.running[0];
  const nodes = Math.max(COPIES, Math.ceil(cores / CORES_A_NODE)) + SPARE_NODES;
  const idle = (key) => Math.max(0, asleep[key] - empty[key]) / IDLE_WORLDS;
  const gigabytes = (bytes) => `${figure(bytes / 1e9, 2)} GB`;
  const nodeBytes = (open * shared.bytes[0] + COPIES * worlds * idle("nodeBytes")) / nodes;
  const brokerBytes = running * shared.bytes[1] + worlds * idle("brokerBytes");
  const brokerCores = HEADROOM * running * shared.running[1];
  return rows([
    ["Estimate", "Each cluster", "In all"],
    [
      "Worlds; those running",
      `${figure(worlds)}; ${figure(running)}`,
      `${figure(WORLDS)}; ${figure(WORLDS * RUNNING_SHARE)}`,
    ],
    [
      `Nodes of ${CORES_A_NODE} cores; brokers`,
      `${nodes}; 3`,
      `${nodes * CLUSTERS}; ${3 * CLUSTERS}`,
    ],
    [
      "A node's memory; disk",
      `${gigabytes(nodeBytes)}; ${gigabytes((COPIES * worlds * fileBytes) / nodes)}`,
      "",
    ],
    [
      "A broker's cores; memory; disk",
      `${figure(brokerCores, 2)}; ${gigabytes(brokerBytes)}; ${gigabytes(worlds * stored)}`,
      "",
    ],
  ]);
}
