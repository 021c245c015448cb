// kith.js, in Node, as the server gives it out.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { launch, sender, serve } from "./harness.js";

const sourceAt = async (base) => (await fetch(`${base}/kith.js`)).text();
const load = async (base) =>
  import(`data:text/javascript,${encodeURIComponent(await sourceAt(base))}`);

test("the manual's example prints the first chat", async (t) => {
  const base = await serve(t, "town");
  const folder = mkdtempSync(join(tmpdir(), "kith-example-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const manual = readFileSync(new URL("../../../docs/guide/client.md", import.meta.url), "utf8");
  writeFileSync(join(folder, "kith.mjs"), await sourceAt(base));
  writeFileSync(
    join(folder, "example.mjs"),
    manual.match(/```js\n(.*?)```/s)[1].replace("http://127.0.0.1:8080", base),
  );
  const { stdout } = await promisify(execFile)(process.execPath, [join(folder, "example.mjs")]);
  const { events } = await sender(base)("GET", "town/events?after=0&type=market:chat");
  assert.equal(stdout, `${events[0].data.message}\n`);
});

test("a refusal is a Problem that says where", async (t) => {
  const base = await serve(t, "town");
  const { Kith, Problem } = await load(base);
  const refusal = await new Kith(base)
    .world("town")
    .input("remove", { id: "nobody" })
    .catch((error) => error);
  assert.ok(refusal instanceof Problem);
  assert.deepEqual([refusal.pointer, refusal.passing], ["/id", false]);
  assert.match(refusal.message, /nobody/);
});

test("across a restart an input is applied once, and each event is followed once", async (t) => {
  const server = await launch(t, "town");
  const { Kith } = await load(server.base);
  const town = new Kith(server.base).world("town");
  const { cursor } = await town.view("people");
  const phases = town.follow({ after: cursor, type: "market:phase" });
  await town.send("advance", { minutes: 10 });
  const times = [(await phases.next()).value.t];

  await server.stop();
  const waiting = Promise.all([phases.next(), town.send("advance", { minutes: 720 })]);
  await server.start();
  times.push((await waiting)[0].value.t, (await phases.next()).value.t);
  assert.deepEqual(times, [8 * 60, 17 * 60, 20 * 60]);
  assert.equal((await town.view("")).body.t, 475 + 10 + 720);
});
