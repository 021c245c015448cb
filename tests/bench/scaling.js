// The tables of docs/operations/scaling.md, from what cluster.js has measured.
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

export function figures({ inputs, alone, shared, outages }) {
  const ways = ["single", "leader", "follower"];
  const steady = ways.map((way) => inputs[`${way}Steady`]);
  const flatOut = ways.map((way) => inputs[`${way}FlatOut`]);
  const rate = ({ perSecond }) =>
    `${figure(perSecond)}/s, ${(perSecond / flatOut[0].perSecond).toFixed(2)}×`;
  const perWorld = (key, unit) => [alone[key][0], ...shared[key]].map(unit);
  return [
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
      ["Each world of 100 people", "A single server", "Each node", "Each broker"],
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
const [WORLDS, CLUSTERS, CLIENTS, CLIENTS_A_NODE, SPARE_NODES] = [1000, 10, 1e6, 25000, 1];
const [INPUTS_A_CLIENT, HEADROOM] = [1 / 60, 2];

export function sizing({ inputs, shared }) {
  const worlds = WORLDS / CLUSTERS;
  const nodes = CLIENTS / CLUSTERS / CLIENTS_A_NODE + SPARE_NODES;
  const inputRate = (CLIENTS / CLUSTERS) * INPUTS_A_CLIENT;
  const commits = worlds * shared.messages + inputRate;
  const cores = (n) => figure((HEADROOM * commits * shared.running[n]) / shared.messages, 2);
  const memory = (n) => `${figure((worlds * shared.bytes[n]) / 1e9, 2)} GB`;
  const share = inputRate / worlds / inputs.followerFlatOut.perSecond;
  return rows([
    ["Estimate", "Each cluster", "In all"],
    [
      "Worlds; clients",
      `${worlds}; ${figure(CLIENTS / CLUSTERS)}`,
      `${figure(WORLDS)}; ${figure(CLIENTS)}`,
    ],
    ["Nodes; brokers", `${nodes}; 3`, `${nodes * CLUSTERS}; ${3 * CLUSTERS}`],
    ["Inputs a second", figure(inputRate, 2), figure(inputRate * CLUSTERS, 2)],
    ["Commits a second", figure(commits, 2), figure(commits * CLUSTERS, 2)],
    ["A world's inputs, as a share of the most measured", `${figure(100 * share, 2)}%`, ""],
    ["A node's cores and memory, for the worlds", `${cores(0)} cores, ${memory(0)}`, ""],
    ["A broker's cores and memory", `${cores(1)} cores, ${memory(1)}`, ""],
  ]);
}
