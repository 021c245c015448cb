// A local world answers as a served one does, and its end harms nothing else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../server/web/harness.js";
import { Kith, native, open, Problem } from "./support.js";

const outcome = (promise) =>
  promise.catch((error) => (error instanceof Problem ? error.document : Promise.reject(error)));
const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));

test("answers and refusals are the server's", async (t) => {
  const served = new Kith(await serve(t, "town")).world("town");
  const local = await open("town", { eventBytes: 1 });
  const calls = [
    (world) => world.input("give", { id: "ines", item: "egg" }),
    async (world) => (await world.send("advance", { minutes: 3000.5 })).t,
    (world) =>
      world.send("inputs", [
        { method: "give", args: { id: "ines", item: "egg" } },
        { method: "give" },
      ]),
    (world) => world.view("people/ines"),
    (world) => world.view("people", { limit: "3" }),
    (world) => world.view("looks/census"),
    (world) => world.view("chronicle", { since: 0 }),
    (world) => world.view("events", { after: 0, limit: 50, type: "bree:*", who: "ines" }),
    (world) => world.view("events"),
    async (world) => ({ ...(await world.view("save")).body, landmarks: null }),
    (world) => world.view("log"),
  ];
  const mistakes = [
    (world) => world.input("gvie", {}),
    (world) => world.input("give", { id: "inez", item: 7 }),
    (world) => world.input("give", { id: nested(1000) }),
    (world) => world.send("advance", { minutes: -1 }),
    (world) => world.setSpeed("fast"),
    (world) => world.view("people/nobody"),
    (world) => world.view("people", { limit: "many" }),
    (world) => world.view("looks/cnesus"),
    (world) => world.view("events", { type: "bree:strat" }),
    (world) => world.view("events", { limit: 0 }),
    (world) => world.view("events", { after: 1e9 }),
  ];
  for (const call of calls) assert.deepEqual(await call(local), await call(served), String(call));
  for (const call of mistakes) {
    const problem = await outcome(call(local));
    assert.ok(problem.status >= 400, String(call));
    assert.deepEqual(problem, await outcome(call(served)), String(call));
  }
});

test("what cannot be opened is refused with its cause", async () => {
  await assert.rejects(open("twon"), { status: 404, message: /there are .*town/ });
  await assert.rejects(open('{"people": ['), { status: 400 });
  await assert.rejects(open({ people: [{ id: "ann", home: "inn" }] }), {
    pointer: "/people/0/home",
  });
  const log = await (await open("inn")).log();
  await assert.rejects(open(log.slice(0, -30)), { status: 422, message: /cut short/ });
});

test("a file with a BOM and CRLF is the same world", async () => {
  const log = await (await open("inn")).log();
  const typed = new Blob([`\ufeff${log.replaceAll("\n", "\r\n\r\n")}`]);
  assert.equal(await (await open(typed)).log(), log);
});

test("a player is shown less, and may not run the clock", async () => {
  const world = await open("town");
  await world.send("advance", { minutes: 300 });
  const count = async (one) =>
    (await one.view("events", { after: 0, limit: 1e6 })).body.events.length;
  const seen = await count(world.as("ines"));
  assert.ok(seen > 0 && seen < (await count(world)));
  await assert.rejects(world.as("ines").setSpeed(1), { status: 403 });
});

test("a running clock wakes a follower, and pausing cancels an advance", async () => {
  const world = await open("town");
  const { cursor } = await world.view("");
  const first = world.follow({ after: cursor }).next();
  await world.setSpeed(600);
  assert.equal((await first).value.seq, cursor + 1);
  const advance = world.send("advance", { minutes: 3000 * 1440 });
  await world.setSpeed(0);
  await assert.rejects(advance, { status: 409 });
});

test("a closed world gives an error, also to its followers", async () => {
  const world = await open("town");
  const following = world.follow().next();
  await world.setSpeed(1e-6);
  world.close();
  world.close();
  await assert.rejects(following, { status: 404, message: "the world is closed" });
  await assert.rejects(world.save(), { status: 404 });
});

test("a world that runs out of memory gives an error, and another goes on", async () => {
  const [small, other] = [await open("town", { memoryBytes: 8 << 20 }), await open("town")];
  await assert.rejects(small.send("advance", { minutes: 365 * 1440 }), { status: 507 });
  await assert.rejects(small.view("people"), { status: 507 });
  await assert.rejects(open(native("generate", "--people", 5000), { memoryBytes: 0 }), {
    status: 507,
  });
  await other.send("advance", { minutes: 60 });
  assert.equal(
    await other.hash(),
    JSON.parse(native("run", "town", "--minutes", 60, "--json")).hash,
  );
});
