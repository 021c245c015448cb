// The OpenAPI document, as the tools that people feed it to see it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "./harness.js";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const TOOLS = fileURLToPath(new URL("node_modules/.bin/", import.meta.url));

// Gives the document, a folder that holds it as openapi.json, and a way to run a tool there.
async function prepare(t) {
  const text = await (await fetch(`${await serve(t, "town")}/v1/openapi.json`)).text();
  const folder = mkdtempSync(join(tmpdir(), "kith-openapi-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "openapi.json"), text);
  const env = { ...process.env, REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" };
  const run = (tool, ...args) =>
    spawnSync(join(TOOLS, tool), args, { cwd: folder, env, encoding: "utf8" });
  return { document: JSON.parse(text), folder, run };
}

// Each body that the docs show, as [method, path, JSON text]: world files, inputs and curl's -d.
function* examples(paths) {
  const world = "/v1/worlds/{name}";
  const pages = readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((page) => page.endsWith(".md"))
    .map((page) => join("docs", page));
  for (const page of ["README.md", ...pages]) {
    const text = readFileSync(join(ROOT, page), "utf8");
    for (const [, body] of text.matchAll(/^```json\n(.*?)^```/gms)) yield ["put", world, body];
    for (const [, lines] of text.matchAll(/^```jsonl\n(.*?)\n```/gms))
      for (const { method, args = {} } of lines.split("\n").map((line) => JSON.parse(line)))
        if (method) yield ["post", `${world}/inputs/${method}`, JSON.stringify(args)];
    for (const [, call, url, body] of text.matchAll(/(curl [^\n]*?\$W(\S*)[^\n]*?) -d '(.*?)'/gs)) {
      const ends = (path) => path !== world && url.endsWith(path.replace(world, ""));
      yield [call.includes("-X PUT") ? "put" : "post", paths.find(ends) ?? world, body];
    }
  }
}

test("Redocly's default lint finds nothing but that no licence is named", async (t) => {
  const { document, run } = await prepare(t);
  const { status, stdout, stderr } = run("redocly", "lint", "openapi.json", "--format", "json");
  assert.equal(status, 0, stderr);
  const problems = JSON.parse(stdout).problems.filter(({ ruleId }) => ruleId !== "info-license");
  assert.deepEqual(problems, []);
  const bodies = Object.values(document.paths)
    .flatMap(Object.values)
    .flatMap((operation) => operation.requestBody ?? []);
  assert.deepEqual([...new Set(bodies.map((body) => body.required))], [true]);
});

test("openapi-typescript's types accept the docs' examples, and refuse wrong bodies", async (t) => {
  const { document, folder, run } = await prepare(t);
  assert.equal(run("openapi-typescript", "openapi.json", "-o", "kith.d.ts").status, 0);
  const typed = ([method, path, body]) =>
    `(${body.trim()}) satisfies paths["${path}"]["${method}"]["requestBody"]["content"]["application/json"];`;
  const right = [...examples(Object.keys(document.paths))];
  assert.ok(right.length > 30, `only ${right.length} examples were found`);
  right.push(["post", "/v1/worlds/{name}/inputs", '[{"method": "remove", "args": {"id": "bo"}}]']);
  const wrong = [
    ["post", "/v1/worlds/{name}/inputs/give", '{"id": "ines"}'],
    ["put", "/v1/worlds/{name}", '{"people": [{"id": 7}]}'],
  ];
  const source = [
    'import type { paths } from "./kith";',
    ...right.map(typed),
    ...wrong.map((example) => `// @ts-expect-error\n${typed(example)}`),
  ];
  writeFileSync(join(folder, "examples.ts"), source.join("\n"));
  const { status, stdout } = run("tsc", "--strict", "--noEmit", "--lib", "es2023", "examples.ts");
  assert.equal(status, 0, stdout);
});
