// The packed module, installed outside the checkout, runs the docs' example.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { visit } from "../../server/web/harness.js";
import { BUILD, host, scratch } from "./support.js";

const PAGE = readFileSync("docs/guide/javascript.md", "utf8");
const [, EXAMPLE] = /^```js\n(.*?)^```/ms.exec(PAGE);
const [, IMPORT_MAP] = /`(\{"imports".*?)`/.exec(PAGE);
const [SERVED] = /^const town = new Kith.*/m.exec(PAGE);
const TSC = resolve("tests/server/web/node_modules/.bin/tsc");

const MISTAKES = `import { Kith, open } from "kith";
${SERVED}
const local: typeof town = await open("town");
// @ts-expect-error
await local.input("gvie", {});
// @ts-expect-error
await local.input("give", { id: "ines" });
// @ts-expect-error
await local.send("advance", { minutes: "ten" });
for await (const event of local.follow()) {
  // @ts-expect-error
  if (event.type === "bree:strat") break;
  // @ts-expect-error
  if (event.type === "bree:start") console.log(event.data.knid);
  if (event.type === "bree:start") console.log(event.data.kind?.toUpperCase());
}`;

test("the installed package", async (t) => {
  const cwd = scratch(t);
  const { version } = JSON.parse(readFileSync(join(BUILD, "npm/package.json"), "utf8"));
  const files = {
    "package.json": '{"type": "module"}',
    "example.js": EXAMPLE,
    "typed.ts": EXAMPLE,
    "mistakes.ts": MISTAKES,
    "index.html": `<link rel="icon" href="data:,"><script type="importmap">${IMPORT_MAP}</script>
      <script>window.said = []; console.log = (line) => said.push(String(line));</script>
      <script type="module" src="example.js"></script>`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const archive = join(BUILD, `kith-${version}.tgz`);
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", archive], { cwd });
  const said = execFileSync("node", ["example.js"], { cwd, encoding: "utf8" });

  await t.test("runs the example in Node", () =>
    assert.match(said, /^\w+ and \w+.*: \S+\ntrue\n$/),
  );

  await t.test("runs it in a page", async (t) => {
    const page = await visit(t, await host(t, cwd));
    await page.waitForFunction(() => window.said.length === 2);
    assert.equal(await page.evaluate(() => `${window.said.join("\n")}\n`), said);
  });

  await t.test("has types that take it, and refuse mistakes", () => {
    const options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
    const { status, stdout } = spawnSync(TSC, [...options, "typed.ts", "mistakes.ts"], { cwd });
    assert.equal(status, 0, String(stdout));
  });
});
