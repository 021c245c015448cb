// The recipes table, played as a visitor would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, PHONE, sender, serve, visit } from "./harness.js";

const region = (page, name) => page.getByRole("region", { name });
const card = (page, name) =>
  region(page, "In hand").getByRole("button", { name: new RegExp(`^${name}`) });
const press = (page, name) => page.getByRole("button", { name }).click();
const sees = (page, where, text) => region(page, where).getByText(text).first().waitFor();

async function openTable(t, options) {
  const base = await serve(t, "scholar");
  const post = (path, body) => sender(base)("POST", `scholar/${path}`, body);
  return { page: await visit(t, `${base}/?who=isolde`, options), post, send: sender(base) };
}

test("cards are picked, previewed, started, paid for and waited out", async (t) => {
  const { page, post } = await openTable(t);
  await post("inputs/give", { id: "isolde", item: "tutor" });
  await post("inputs/give", { id: "isolde", item: "penny" });
  await card(page, "Mr Penhallow").click();
  await sees(page, "Put together", "Take a Greek lesson Add Study.");
  await assertAccessible(page);
  await card(page, "Study").click();
  await press(page, "Start: Take a Greek lesson");
  await sees(page, "Under way", "30 min left");
  await press(page, "Fee: add Penny");
  await sees(page, "Under way", "Fee: Penny");
  await press(page, "Fee: add Penny");
  await sees(page, "Under way", "Fee: Penny ×2");

  await post("advance", { minutes: 12 });
  await sees(page, "Under way", "18 min left");
  assert.equal(await page.getByRole("progressbar").evaluate((bar) => bar.position), 0.4);
  await press(page, "Wait it out");
  await sees(page, "So far", "He pockets the coins");
  await card(page, "A little Greek").waitFor();
  assert.equal(await card(page, "Penny").count(), 0);

  await page.reload();
  await sees(page, "So far", "He pockets the coins");
});

test("it works by keyboard at phone width, and cancelling gives the cards back", async (t) => {
  const { page } = await openTable(t, { viewport: { width: 360, height: 740 } });
  await card(page, "Work").press("Enter");
  await card(page, "Wits").press("Enter");
  await sees(page, "In hand", "×1");
  assert.match(await page.locator(":focus").textContent(), /^Wits/);
  await page.getByRole("button", { name: "Start: Copy deeds" }).press("Enter");
  await card(page, "Work").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByRole("button", { name: "Cancel" }).press("Enter");
  await card(page, "Work").waitFor();
});

test("a world's text stays text, and a refusal is shown", async (t) => {
  const { page, post } = await openTable(t, { refused: /recipes\.start/ });
  const text = '<img src="x"><b>bold</b>';
  const effects = [{ slot: { id: "s", label: text } }, { say: text }, { wait: 5 }];
  await post("inputs/define", {
    items: [{ id: "penny", name: text, description: text }],
    recipes: {
      recipes: [{ id: "odd", req: { start: 1 }, preview: { label: text, text }, effects }],
    },
  });
  await press(page, `Start: ${text}`);
  await sees(page, "So far", text);
  assert.equal(await page.locator(".table img, .table b").count(), 0);

  await post("inputs/away", { id: "isolde", until: 2000 });
  await press(page, `Start: ${text}`);
  await page
    .getByRole("status")
    .getByText(/isolde is away/i)
    .waitFor();
});

test("hints give nothing away, and an ending and the whole journal outlast the day", async (t) => {
  const { page, post, send } = await openTable(t, { ...PHONE, refused: /scholar\// });
  await card(page, "Work").click();
  await sees(page, "Put together", "Add Wits.");
  assert.deepEqual(await page.locator(".table-misses strong").allTextContents(), [
    "Copy deeds for the notary",
  ]);

  const lines = Array.from({ length: 40 }, (_, i) => ({ say: `Line ${i}.` }));
  const tale = { id: "tale", req: { start: 1, letter: 1 }, effects: [...lines, { end: "Told" }] };
  await post("inputs/define", { recipes: { recipes: [tale] } });
  await page.getByRole("heading", { name: "So far" }).scrollIntoViewIfNeeded();
  await post("inputs/recipes.start", { who: "isolde", recipe: "tale", elements: { letter: 1 } });
  await page.waitForFunction(() => {
    const top = document.querySelector(".table-outcome h3")?.getBoundingClientRect().top;
    return top > 100 && top < innerHeight;
  });
  await post("advance", { minutes: 3000 });
  await page.reload();
  await page.getByRole("heading", { name: "Told" }).waitFor();
  await press(page, "Earlier");
  await sees(page, "So far", "Line 0.");
  await assertAccessible(page);

  // A world that is loaded from a saved game has no events from before it.
  await send("PUT", "scholar?replace=true", await send("GET", "scholar/save"));
  await sees(page, "So far", "The story has yet to begin.");
});
