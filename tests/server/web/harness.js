// A paused server and a page for one test. Both end with it. The tests of a file share a browser.
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const PATIENCE_MS = 20000;

// Options for `visit`.
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 } };

let browser;
after(() => browser?.close());

// Undoes things in the reverse of their order, so that a page is closed before its server.
const undoings = new WeakMap();
function atEnd(test, undo) {
  if (!undoings.has(test)) {
    undoings.set(test, []);
    test.after(async () => {
      const failures = [];
      for (const each of undoings.get(test)) await each().catch((error) => failures.push(error));
      if (failures.length) throw failures[0];
    });
  }
  undoings.get(test).unshift(undo);
}

// Gives {base, stop, start}. It starts again on the same port, with the same data.
export async function launch(test, world, env = {}) {
  const data = mkdtempSync(join(tmpdir(), "kith-browser-"));
  let address = "127.0.0.1:0";
  let server, ended;
  async function start() {
    const options = ["--data", data, "--listen", address, "--speed", "0"];
    server = spawn(process.env.KITH, ["serve", world, ...options], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "ignore"],
    });
    ended = once(server, "exit");
    for await (const line of createInterface(server.stdout))
      return void (address = line.match(/http:\/\/([\d.:]+)/)[1]);
    throw new Error("the server did not start");
  }
  async function stop() {
    server.kill();
    await ended;
  }
  atEnd(test, async () => {
    await stop();
    rmSync(data, { recursive: true });
  });
  await start();
  return { base: `http://${address}`, stop, start };
}

// Gives the base URL.
export const serve = async (test, world, env) => (await launch(test, world, env)).base;

// Gives send(method, path, body), for paths below /v1/worlds/, which must succeed.
export const sender = (base) => async (method, path, body) => {
  const response = await fetch(`${base}/v1/worlds/${path}`, { method, body: JSON.stringify(body) });
  const text = await response.text();
  assert.ok(response.ok, text);
  return text && JSON.parse(text);
};

// The test fails if the page throws or the console has an error. The console also lists each request
// that fails, so `refused` matches the URLs of those that are meant to.
export async function visit(test, url, { refused, ...options } = {}) {
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--disable-gpu"],
  });
  const page = await browser.newPage(options);
  const errors = [];
  atEnd(test, async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => {
    const { url } = message.location();
    const meant = message.text().startsWith("Failed to load resource") && refused?.test(url);
    if (message.type() === "error" && !meant) errors.push(`${message.text()} (${url})`);
  });
  await page.goto(url);
  return page;
}

// Chooses someone in the search field with this label, by their id.
export async function choosePerson(page, label, id) {
  await page.getByRole("combobox", { name: label, exact: true }).fill(id);
  await page.locator(`[role=option][data-id="${id}"]:visible`).click();
}

// Fails on any serious or critical finding of axe-core in what the page shows.
export async function assertAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const findings = violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.deepEqual(findings, []);
}
