// The browser client with no server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sender, serve, visit } from "../../server/web/harness.js";
import { BUILD, host, native, open, scratch } from "./support.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await file.path(), "utf8");
}

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

const shown = (page, name) =>
  page.waitForFunction(
    (name) => document.querySelector('[aria-label="World"]')?.value === name,
    name,
  );

async function step(page) {
  const clock = await page.locator(".clock").filter({ hasText: /\d/ }).textContent();
  await button(page, "Step").click();
  await page.locator(".clock").filter({ hasNotText: clock }).waitFor();
}

const lastLine = (log) => JSON.parse(log.trim().split("\n").at(-1));

test("a game goes from the page to a server and back, and its logs replay", async (t) => {
  const folder = scratch(t);
  const replays = (log) => {
    writeFileSync(join(folder, "log.jsonl"), log);
    assert.ok(native("replay", join(folder, "log.jsonl")).includes(lastLine(log).hash));
    return lastLine(log);
  };
  const page = await visit(t, `${await host(t, join(BUILD, "demo"))}/?world=inn`);
  await shown(page, "inn");
  await step(page);
  const begun = replays(await download(page, "Save the log"));
  const save = JSON.parse(await download(page, "Save the game"));

  const base = await serve(t, "ferry");
  const send = sender(base);
  const serversLog = async () => (await fetch(`${base}/v1/worlds/visitor/log`)).text();
  await send("PUT", "visitor", save);
  assert.equal(lastLine(await serversLog()).hash, begun.hash);
  const { people } = await send("GET", "visitor/people");
  await send("POST", "visitor/inputs/give", { id: people[0].id, item: "egg" });
  await send("POST", "visitor/advance", { minutes: 1440 });
  const played = replays(await serversLog());
  assert.equal(played.t, begun.t + 1440);

  await drop(page, "by-log.jsonl", await serversLog());
  await shown(page, "by-log");
  assert.equal(await download(page, "Save the log"), await serversLog());
  await drop(page, "back.save.json", JSON.stringify(await send("GET", "visitor/save")));
  await shown(page, "back");
  await step(page);
  await page.reload();
  await shown(page, "back");
  const back = replays(await download(page, "Save the log"));
  assert.ok(back.t > played.t);
  await send("POST", "visitor/advance", { minutes: back.t - played.t });
  assert.equal(back.hash, lastLine(await serversLog()).hash);
});

test("a dropped world file replaces nothing, and every tab works", async (t) => {
  const page = await visit(t, await host(t, join(BUILD, "demo")));
  await shown(page, "town");
  for (const tab of await page.getByRole("tab").all()) await tab.click();
  await drop(page, "bad.json", '{"people": [{"id": "ann", "home": "inn"}]}');
  await page.getByText('people/0/home: unknown place "inn"').waitFor();
  await drop(page, "town.json", readFileSync("server/worlds/ferry.json", "utf8"));
  await shown(page, "town-2");
  assert.equal(await download(page, "Save the log"), await (await open("ferry")).log());
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Discard").click();
  await shown(page, "town");
});
