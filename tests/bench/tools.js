// What the benchmarks share: programs, worlds, and a server to measure.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const DAY = 1440;
export const build = resolve(process.env.BUILD ?? "build");

// SMALL=1 tries the benchmarks out in little time. Its figures mean nothing, and are not kept.
export const small = Boolean(process.env.SMALL);
export const sized = (full, trial) => (small ? trial : full);
const folder = join(build, sized("bench", "bench-small"));

// AGAINST names the folder of another build, whose `kith` and `probe` are measured too.
let measured = build;
export const program = (name) => join(measured, name);
const ours = (name) => join(build, name);

export async function withBuild(other, work) {
  measured = resolve(other);
  try {
    return await work();
  } finally {
    measured = build;
  }
}

// A path in the benchmarks' folder. It is on the build's disk, since /tmp may be in memory.
export function kept(name) {
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

export function fresh(name) {
  rmSync(kept(name), { recursive: true, force: true });
  mkdirSync(kept(name));
  return kept(name);
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const mean = (numbers) => sum(numbers) / numbers.length;
export const quantile = (numbers, share) =>
  numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1];
export const median = (numbers) => quantile(numbers, 0.5);
export const now = () => performance.now() / 1000;

// For a run that several rows need: it is made once for each build and argument.
export function shared(measure) {
  const taken = new Map();
  return (argument) => {
    const key = `${measured} ${argument}`;
    return taken.get(key) ?? taken.set(key, measure(argument)).get(key);
  };
}

export async function stopwatch(work) {
  const began = now();
  await work();
  return now() - began;
}

// Takes each measure in turn, round after round, so that noise falls on all alike. Gives the medians.
export async function inTurns(rounds, measures) {
  const taken = Object.keys(measures).map((name) => [name, []]);
  for (let round = 0; round < sized(rounds, 1); round++)
    for (const [name, values] of taken) values.push(await measures[name]());
  return Object.fromEntries(taken.map(([name, values]) => [name, median(values)]));
}

const children = new Set();
process.on("exit", () => children.forEach((child) => child.kill()));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export function start(command, args, errors = "inherit") {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn(command, args.map(String), { stdio: ["ignore", "pipe", errors], env });
  children.add(child);
  child.ended = once(child, "close").finally(() => children.delete(child));
  return child;
}

// Gives the standard output of a program that must succeed.
export async function run(command, ...args) {
  const child = start(command, args);
  const [output, [status]] = await Promise.all([text(child.stdout), child.ended]);
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${output}`);
  return output;
}

export const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

// The processor seconds of a kith command that must succeed. Its output goes to a file.
export async function commandSeconds(output, ...args) {
  const timing = 'TIMEFORMAT="%U %S"; { time "${@:2}" >"$1" 2>&3; } 3>&2 2>&1';
  const times = await run("bash", "-c", timing, "-", output, program("kith"), ...args);
  return sum(times.split(" ").map(Number));
}

export const probe = (...args) => run(program("probe"), ...args);

// The path of the reference town. TOWN names another generator, which is given the population.
export async function town(size) {
  const people = sized(size, Math.ceil(size / 25));
  const path = kept(`town-${people}.json`);
  const draft = `${path}.${process.pid}`; // Another run may be reading the same town.
  writeFileSync(
    draft,
    await (process.env.TOWN ? run(process.env.TOWN, people) : run(ours("probe"), "town", people)),
  );
  renameSync(draft, path);
  return path;
}

export class Server {
  constructor(child, url) {
    Object.assign(this, { child, url });
  }

  // Gives the body of a 2xx, or undefined for a 503 that asks for patience.
  async send(method, path, body) {
    const [response] = await once(
      request(this.url + path, { method, agent: false }).end(body),
      "response",
    );
    const bytes = await buffer(response);
    if (response.statusCode === 503 && bytes.includes("still being replayed")) return undefined;
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${bytes}`);
    return bytes;
  }

  async ask(method, path, body) {
    return JSON.parse(await this.send(method, `/v1/worlds${path}`, JSON.stringify(body)));
  }

  create(name, file) {
    return this.send("PUT", `/v1/worlds/${name}`, readFileSync(file));
  }

  advance(name, minutes) {
    return this.ask("POST", `/${name}/advance`, { minutes });
  }

  async metric(name) {
    return Number(
      String(await this.send("GET", "/metrics")).match(new RegExp(`^${name}\\S* (.*)`, "m"))[1],
    );
  }

  about(file) {
    return readFileSync(`/proc/${this.child.pid}/${file}`, "utf8");
  }

  get residentBytes() {
    return 1024 * this.about("status").match(/VmRSS:\s*(\d+)/)[1];
  }

  get descriptors() {
    return readdirSync(`/proc/${this.child.pid}/fd`).length;
  }

  // Of all its threads, and of the snapshots' processes that have ended, in ticks of 10 ms.
  get processorSeconds() {
    return sum(this.about("stat").split(") ")[1].split(" ").slice(11, 15).map(Number)) / 100;
  }

  // Of the threads that it has now, to the nanosecond.
  get threadSeconds() {
    const nanoseconds = (thread) => Number(this.about(`task/${thread}/schedstat`).split(" ")[0]);
    return sum(readdirSync(`/proc/${this.child.pid}/task`).map(nanoseconds)) / 1e9;
  }

  // Waits for what it does after an answer, such as indexing, so that the next call is not charged.
  async idle() {
    for (let before = -1; this.threadSeconds - before > 0.001; await sleep(5))
      before = this.threadSeconds;
  }

  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.child.ended;
  }
}

// Serves the worlds in a folder, and an empty one that keeps the bundled town from being made.
export async function serve(data, more = []) {
  writeFileSync(kept("empty.json"), "{}");
  const options = ["--data", data, "--listen", "127.0.0.1:0", "--speed", 0, ...more];
  const child = start(program("kith"), ["serve", kept("empty.json"), ...options], "ignore");
  for await (const line of createInterface(child.stdout))
    return new Server(child, line.match(/http:\S+/)[0]);
  throw new Error(`the server did not start in ${data}`);
}

// Gives what `work` does, with a server of its own.
export async function withServer(work, options) {
  const data = fresh(`data-${process.pid}`);
  const server = await serve(data, options);
  try {
    return await work(server, data);
  } finally {
    await server.stop("SIGKILL");
    rmSync(data, { recursive: true });
  }
}

// The name of kith-load's world, once it runs.
export async function scratchWorld(server) {
  for (;;) {
    const world = (await server.ask("GET", "")).worlds.find(({ speed }) => speed > 0);
    if (world) return world.name;
    await sleep(100);
  }
}

// Runs kith-load with these options, and gives its report. `true` stands for a flag. If kith-load
// fails it throws, and the error has the `report`, if there was one.
export async function load(server, { people, ...options }) {
  const words = Object.entries({ ...options, world: await town(people) }).flatMap(
    ([name, value]) => (value === true ? [`--${name}`] : [`--${name}`, value]),
  );
  const child = start(ours("kith-load"), [server.url, "--json", words].flat());
  const [output, [status, signal]] = await Promise.all([text(child.stdout), child.ended]);
  const report = output ? JSON.parse(output) : undefined;
  if (status === 0) return report;
  const message = `kith-load ended with ${signal ?? `status ${status}`}, for the reason above`;
  throw Object.assign(new Error(message), { report });
}
