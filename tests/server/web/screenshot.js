// Photographs the bundled town for the README, into the file that is named: the first morning's
// quarrel at the market.
import { test } from "node:test";
import { choosePerson, sender, serve, visit } from "./harness.js";

test("the town is photographed", async (t) => {
  const base = await serve(t, "town");
  const page = await visit(t, `${base}/?panel=talk`, { viewport: { width: 1440, height: 870 } });
  await page.waitForRequest(/events/);
  const withHob = choosePerson(page, "With", "hob");
  await Promise.all([page.waitForRequest(/exchanges.*who=hob/), withHob]);
  await sender(base)("POST", "town/advance", { minutes: 11.9 });
  await page.getByText("Day 0, 08:06").waitFor();
  await page.getByRole("article").first().locator("summary").last().click();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.locator("h1").click();
  // People glide to their places.
  await page.waitForTimeout(1000);
  await page.screenshot({ path: process.argv[2] });
});
