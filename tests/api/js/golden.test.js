// Every golden scene reaches the native program's hash, which the golden test pins.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { native, open } from "./support.js";

const scenes = JSON.parse(readFileSync("tests/core/golden/scenes.json", "utf8"));

for (const [name, { world: file, inputs, minutes }] of Object.entries(scenes))
  test(`the scene ${name} has its hash`, async () => {
    const world = await open(readFileSync(file));
    const now = async () => (await world.view("")).body.t;
    const advanceTo = async (t) => world.send("advance", { minutes: t - (await now()) });
    const end = (await now()) + minutes;
    const lines = inputs ? readFileSync(inputs, "utf8").trim().split("\n") : [];
    for (const { t, method, args } of lines.map((line) => JSON.parse(line))) {
      await advanceTo(t);
      await world.input(method, args);
    }
    await advanceTo(end);
    const given = inputs ? ["--inputs", inputs] : [];
    const { hash } = JSON.parse(native("run", file, "--minutes", minutes, ...given, "--json"));
    assert.equal(await world.hash(), hash);
    world.close();
  });
