// What many clients cost, and how long they wait.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DAY,
  kept,
  load,
  now,
  quantile,
  scratchWorld,
  sized,
  sum,
  town,
  withServer,
} from "./tools.js";

const FOLLOWERS = sized(10000, 200);

// The load that the server is said to hold, as options of kith-load.
export const CAPACITY = {
  people: 10000,
  advance: DAY + 120,
  speed: 20,
  pollers: 1000,
  "poll-rate": 2000,
  writers: 64,
  rate: 500,
  followers: 8,
};

async function until(holds, seconds) {
  const deadline = now() + seconds;
  while (!(await holds()) && now() < deadline) await sleep(5);
}

// Follows the notes of the world "town", and tells each one's number.
async function follow(server, after, stream, take) {
  const { hostname, port } = new URL(server.url);
  const socket = connect(port, hostname).setEncoding("utf8");
  const [query, accept] = stream ? ["", "text/event-stream"] : ["&wait=60", "application/json"];
  const ask = (cursor) =>
    socket.write(
      `GET /v1/worlds/town/events?after=${cursor}${query} HTTP/1.1\r\nHost: ${hostname}\r\nAccept: ${accept}\r\n\r\n`,
    );
  let unread = "";
  socket.on("data", (text) => {
    const lines = (unread + text).split("\n");
    unread = lines.pop();
    for (const line of lines) {
      for (const [, n] of line.matchAll(/"kind":"note-(\d+)"/g)) take(Number(n));
      if (line.startsWith('{"events"')) ask(JSON.parse(line).next);
    }
  });
  await once(socket, "connect");
  ask(after);
  return socket;
}

// Half long-poll and half stream. Memory is read when all have had events and parked again, since
// a connection's buffers are resident only once they have been used.
const followers = () =>
  withServer(async (server) => {
    await server.create("town", await town(1000));
    const { cursor } = await server.ask("GET", "/town");
    const before = server.residentBytes;
    const parked = () =>
      until(async () => (await server.metric("kith_followers")) === FOLLOWERS, 30);
    const [sockets, heard, seconds] = [[], [0, 1, 2].map(() => new Uint32Array(FOLLOWERS)), []];
    for (let n = 0; n < FOLLOWERS; n++)
      sockets.push(await follow(server, cursor, n % 2, (note) => heard[note][n]++));
    for (const note of heard.keys()) {
      await parked();
      const began = now();
      await server.ask("POST", "/town/inputs/log", { kind: `note-${note}` });
      await until(() => !heard[note].includes(0), 30);
      seconds.push(now() - began);
    }
    await parked();
    const bytes = (server.residentBytes - before) / FOLLOWERS;
    for (const socket of sockets) socket.destroy();
    const wrong = sum(heard.map((counts) => counts.filter((count) => count !== 1).length));
    return { bytes, wrong, seconds: Math.max(...seconds) };
  });

// Ten snapshots, each followed by a rest as long. A request counts as during one if they overlap.
async function snapshots() {
  const [samples, seconds] = [kept("samples.csv"), sized(100, 3)];
  const plan = {
    people: 10000,
    advance: DAY + 120,
    speed: 5,
    pollers: 64,
    writers: 64,
    rate: 1000,
    followers: 0,
  };
  const spans = [];
  await withServer(async (server) => {
    const loading = load(server, { ...plan, samples, seconds, "no-replay": true });
    const name = await Promise.race([scratchWorld(server), loading]);
    const running = now();
    for (let rest = sized(2, 0.5); spans.length < 10;) {
      await sleep(1000 * rest);
      const began = Date.now() / 1000;
      await server.ask("POST", `/${name}/snapshots`);
      spans.push([began, Date.now() / 1000]);
      rest = spans.at(-1)[1] - began;
    }
    const ended = now();
    await loading;
    if (ended > running + seconds) throw new Error("the load ended before the tenth snapshot did");
  });
  const rows = readFileSync(samples, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const p99 = (lane, during) => {
    const all = rows
      .filter(([kind]) => kind === lane)
      .map(([, due, ms]) => ({ due: Number(due), ms: Number(ms) }));
    const overlaps = ({ due, ms }) =>
      spans.some(([began, ended]) => due < ended && due + ms / 1000 > began);
    const inside = all.filter(({ due }) => due > spans[0][0] - 1 && due < spans.at(-1)[1]);
    return quantile(
      inside.filter((one) => overlaps(one) === during).map(({ ms }) => ms),
      0.99,
    );
  };
  const both = (lane) => ({ during: p99(lane, true), between: p99(lane, false) });
  return {
    plan,
    polls: both("polls"),
    inputs: both("inputs"),
    seconds: quantile(
      spans.map(([began, ended]) => ended - began),
      0.5,
    ),
  };
}

// A load that is too much may fail kith-load's verifying, and that is a result too.
async function capacity(plan) {
  const report = await withServer((server) =>
    load(server, { ...plan, seconds: sized(30, 2) }).catch(
      (error) => error.report ?? Promise.reject(error),
    ),
  );
  return { plan, ...report };
}

export const timed = {
  followers,
  snapshots,
  capacity: () => capacity(CAPACITY),
  "capacity-50000": () => capacity({ ...CAPACITY, people: 50000 }),
};
