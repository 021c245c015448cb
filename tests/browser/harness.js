// A paused server and a browser for one test. Both end with it.
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

// Gives the base URL.
export async function serve(test, world) {
  const data = mkdtempSync(join(tmpdir(), "kith-browser-"));
  const options = ["--data", data, "--listen", "127.0.0.1:0", "--speed", "0"];
  const server = spawn(process.env.KITH, ["serve", world, ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(server, "exit");
  test.after(async () => {
    server.kill();
    await ended;
    rmSync(data, { recursive: true });
  });
  for await (const line of createInterface(server.stdout)) return line.match(/http:\/\/[\d.:]+/)[0];
  throw new Error("the server did not start");
}

// The test fails if a script of the page throws.
export async function visit(test, url, options = {}) {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath });
  const thrown = [];
  test.after(async () => {
    await browser.close();
    assert.deepEqual(thrown, []);
  });
  const page = await browser.newPage(options);
  page.on("pageerror", (error) => thrown.push(error.message));
  await page.goto(url);
  return page;
}
