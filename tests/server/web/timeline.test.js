// The timeline: scrubbing, forking and the plots.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sender, serve, visit } from "./harness.js";

const plot = (page, title) => page.getByRole("figure").filter({ hasText: title });
const shows = (page, title, kind, text) =>
  plot(page, title)
    .locator(`.timeline-${kind}`, { hasText: new RegExp(`^${text}$`) })
    .waitFor();
const drawn = (page, count) =>
  page.getByRole("img", { name: new RegExp(`: ${count} people`) }).waitFor();

// Three people from minute 480. One leaves at 3480, on day 2, and it is now 4980.
async function openMill(t, options) {
  const base = await serve(t, "scholar");
  const send = sender(base);
  const people = [{ id: "ines" }, { id: "kofi" }, { id: "noor" }];
  await send("PUT", "mill", { start: 480, people });
  await send("POST", "mill/advance", { minutes: 3000 });
  await send("POST", "mill/inputs/remove", { id: "kofi" });
  await send("POST", "mill/advance", { minutes: 1500 });
  const page = await visit(t, `${base}/?world=mill&panel=time`, options);
  await shows(page, "Population", "value", 2);
  return { page, send };
}

test("scrubbing shows the world as it was, by slider, key and plot", async (t) => {
  const { page } = await openMill(t);
  const slider = page.getByRole("slider", { name: "Moment" });
  await slider.fill("3479");
  await page.getByText("Day 2, 09:59", { exact: true }).waitFor();
  await shows(page, "Population", "value", 3);
  await drawn(page, 3);

  await slider.press("ArrowRight");
  await shows(page, "Population", "value", 2);
  await drawn(page, 2);

  const drawing = plot(page, "Grudges").getByRole("img");
  await drawing.click({ position: { x: (await drawing.boundingBox()).width / 3, y: 20 } });
  await shows(page, "Population", "value", 3);
  assert.ok(Math.abs((await slider.inputValue()) - 1980) < 30);

  await page.getByRole("button", { name: "Back to now" }).click();
  await shows(page, "Population", "value", 2);
  assert.equal(await slider.inputValue(), "4980");
});

test("a fork is made at the moment in view, and is plotted over its parent", async (t) => {
  const { page, send } = await openMill(t, {
    viewport: { width: 360, height: 740 },
    refused: /worlds\/mill[/?]/,
  });
  await page.getByRole("slider", { name: "Moment" }).fill("3000");
  await page.getByLabel("Name of the fork").fill("mill");
  await page.getByRole("button", { name: "Fork here" }).click();
  await page.getByRole("alert").getByText("already").waitFor();
  await page.getByLabel("Name of the fork").fill("");
  await page.getByRole("button", { name: "Fork here" }).click();
  await page.getByText("forked at Day 2, 02:00").waitFor();
  assert.equal((await send("GET", "mill-day-2")).t, 3000);

  await send("POST", "mill-day-2/advance", { minutes: 1440 });
  await shows(page, "Population", "other", 2);
  await shows(page, "Population", "value", 3);
  const lastHeight = async (kind) =>
    Number(
      (await plot(page, "Population").locator(`.timeline-${kind}`).getAttribute("d")).match(
        /([\d.]+)h0$/,
      )[1],
    );
  assert.deepEqual([await lastHeight("own"), await lastHeight("parent")], [250, 500]); // 3 and 2, of 4.
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await send("DELETE", "mill");
  await page.getByText("Its parent, mill, is not here").waitFor();
});

test("a moment that is still being replayed is asked for again", async (t) => {
  const { page } = await openMill(t, { refused: /people\?at=/ });
  const unfinished = {
    status: 503,
    json: { detail: "that moment is still being replayed; ask again" },
  };
  await page.route(/people\?at=/, (route) => route.fulfill(unfinished), { times: 1 });
  await page.getByRole("slider", { name: "Moment" }).fill("1000");
  await page.getByRole("status").getByText("still being replayed").waitFor();
  await drawn(page, 3);
  await page.getByText("still being replayed").waitFor({ state: "detached" });
});
