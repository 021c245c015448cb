// Measures the package against its targets, and fails if it misses one.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BUILD, native, open } from "./support.js";

const DAYS = 10;
const TRIES = 3;
const FRAMES_A_SECOND = 60;

function report(what, figure, unit, target, met) {
  console.log(`${what}: ${figure.toPrecision(3)} ${unit} (${target}${met ? "" : ": MISSED"})`);
  if (!met) process.exitCode = 1;
}

// The first thing in this process, so it includes compiling the module.
async function measureOpening() {
  const [began, before] = [performance.now(), process.cpuUsage()];
  (await open("town")).close();
  const ms = performance.now() - began;
  report("Opening the town", ms, "ms", "under 200", ms < 200);
  const { user, system } = process.cpuUsage(before);
  console.log(`Its processor time, on all threads: ${((user + system) / 1000).toPrecision(3)} ms`);
}

function measureSize() {
  const folder = join(BUILD, "npm");
  const loaded = readdirSync(folder).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = loaded.map(
    (name) => gzipSync(readFileSync(join(folder, name)), { level: 9 }).length,
  );
  const kb = sizes.reduce((sum, size) => sum + size) / 1000;
  report("The module, its scripts and the worlds, gzipped", kb, "KB", "at most 600", kb <= 600);
}

// Both open the world, keep a log, and make every event. `kith run` writes none of them out.
async function measureSpeed(file) {
  const timed = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null; } 2>&1';
  const run = [
    process.env.KITH,
    "run",
    file,
    "--days",
    String(DAYS),
    "--log",
    `${file}l`,
    "--json",
  ];
  let [natively, here] = [Infinity, Infinity];
  for (let i = 0; i < TRIES; i++) {
    const [user, system] = String(execFileSync("bash", ["-c", timed, "-", ...run])).split(" ");
    natively = Math.min(natively, Number(user) + Number(system));
    const before = process.cpuUsage();
    const world = await open(readFileSync(file));
    await world.send("advance", { minutes: DAYS * 1440 });
    world.close();
    const spent = process.cpuUsage(before);
    here = Math.min(here, (spent.user + spent.system) / 1e6);
  }
  const ratio = natively / here;
  report(
    `${DAYS} days of 500 people, in processor time`,
    ratio,
    "of native speed",
    "at least 0.5",
    ratio >= 0.5,
  );
}

// A whole game day. Each frame advances, and reads its events.
async function measureFrames(file) {
  const world = await open(readFileSync(file));
  const times = new Float64Array(1440 * FRAMES_A_SECOND);
  let { cursor: after } = await world.view("");
  for (let frame = 0; frame < times.length; frame++) {
    const began = performance.now();
    await world.send("advance", { minutes: 1 / FRAMES_A_SECOND });
    after = (await world.view("events", { after })).body.next;
    times[frame] = performance.now() - began;
  }
  const ms = times.sort()[Math.floor(0.99 * times.length)];
  report(
    "A frame of 500 people at a minute a second, 99th percentile",
    ms,
    "ms",
    "under 1",
    ms < 1,
  );
  console.log(`The slowest frame: ${times.at(-1).toPrecision(3)} ms`);
}

await measureOpening();
measureSize();
const folder = mkdtempSync(join(tmpdir(), "kith-bench-"));
try {
  const file = join(folder, "town.json");
  writeFileSync(file, native("generate", "--people", 500));
  await measureSpeed(file);
  await measureFrames(file);
} finally {
  rmSync(folder, { recursive: true });
}
