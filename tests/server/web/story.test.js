// Reading the story: its pages and threads, what led to what, and people's sheets.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, choosePerson, DESKTOP, PHONE, sender, serve, visit } from "./harness.js";

const DAY = 1440;
const button = (within, name) => within.getByRole("button", { name }).first();
const pick = (page, name, value) =>
  page.getByRole("combobox", { name, exact: true }).selectOption(value);
const sees = (page, text) => page.getByRole("tabpanel").getByText(text).first().waitFor();

// Nobody here does anything by themselves.
const person = (name, more) => ({
  id: name.toLowerCase(),
  name,
  home: "mill",
  player: true,
  ...more,
});

async function open(t, people, prepare, query, options) {
  const base = await serve(t, "scholar");
  const send = sender(base);
  await send("PUT", "mill", {
    start: 600,
    places: [{ id: "mill" }],
    people,
    bree: { starter: true },
  });
  await prepare(
    (name, args) => send("POST", `mill/inputs/${name}`, args),
    (minutes) => send("POST", "mill/advance", { minutes }),
  );
  return visit(t, `${base}/?world=mill&${query}`, options);
}

// Hob insults Osric, who cannot bear him. Ann and Bo fall out and make up.
const MILL = [
  person("Hob", { regard: { osric: -1 } }),
  person("Osric", { regard: { hob: -1 } }),
  person("Ann"),
  person("Bo"),
];
async function quarrel(input, advance) {
  await input("bree.start", { kind: "insult", a: "hob", b: "osric" });
  await advance(60);
  await input("bree.feud", { a: "hob", b: "osric", strength: 0.8 });
  await input("bree.grudgeAgainst", { a: "ann", b: "bo", by: 0.6 });
  await advance(60);
  await input("bree.reconcile", { a: "ann", b: "bo" });
  await advance(3 * DAY);
}

for (const [how, options, use] of [
  ["by mouse on a desktop", DESKTOP, (control) => control.click()],
  ["by keyboard on a phone", PHONE, (control) => control.press("Enter")],
])
  test(`a grudge opens onto its causes, which can be visited, ${how}`, async (t) => {
    const page = await open(t, MILL, quarrel, "panel=person&person=osric", options);
    const card = (name) => page.locator(".card", { has: page.getByRole("heading", { name }) });
    await button(card("Feuds"), "Hob").waitFor();
    assert.doesNotMatch(await page.getByRole("tabpanel").innerText(), /[a-z][:_][a-z]/);
    await use(button(card("Grudges"), /^Why/));
    const dialog = page.getByRole("dialog", { name: "What Osric makes of Hob" });
    await dialog
      .getByRole("listitem")
      .filter({ hasText: /10:00.*Hob.*Osric/ })
      .first()
      .waitFor();
    await assertAccessible(page);
    await use(button(dialog, "Visit Day 0, 10:00"));
    await page.getByRole("tabpanel", { name: "Time" }).waitFor();
    await page.waitForURL(/at=600/);
    await dialog.waitFor({ state: "detached" });
  });

test("threads are under way or ended, and their beats and ties open", async (t) => {
  const page = await open(t, MILL, quarrel, "panel=chronicle", DESKTOP);
  await sees(page, "From the beginning to now");
  await pick(page, "Read", "Threads");
  await sees(page, "Under way");
  const outline = await page.getByRole("tabpanel").locator("h3, .cast").allInnerTexts();
  const sorted = outline.map((line) => line.split(", ").sort().join(" "));
  assert.deepEqual(sorted, ["Under way", "Hob Osric", "Ended", "Ann Bo"]);
  await page.locator("summary").last().press("Enter");
  await assertAccessible(page);
  await button(page.getByRole("article").last(), /^Why/).press("Enter");
  await page.getByRole("dialog").getByText("Nothing earlier in the story led to this.").waitFor();
  await page.keyboard.press("Escape");

  await choosePerson(page, "About", "hob");
  await page.getByRole("tab", { name: "Ties" }).click();
  await button(page, "Why? Hob and Osric").press("Enter");
  await page.getByRole("dialog", { name: "What Hob makes of Osric" }).waitFor();
});

test("the chronicle pages back to the beginning, and misses nothing", async (t) => {
  const grudges = Array.from({ length: 100 }, (_, i) => `debt ${i}`);
  const people = [person("Hob"), ...grudges.map((_, i) => person(`P${i}`))];
  // The first is over two months older than the rest, which fill more than a page.
  async function prepare(input, advance) {
    for (const [i, why] of grudges.entries()) {
      await input("bree.grudgeAgainst", { a: `p${i}`, b: "hob", by: 0.5, why });
      if (!i) await advance(70 * DAY);
    }
  }
  const page = await open(t, people, prepare, "panel=chronicle&person=hob", PHONE);
  const [span, earlier] = [page.locator(".pager p"), button(page, "Earlier")];
  await sees(page, "debt 99");
  assert.equal(await span.textContent(), "From Day 70, 10:00 to now");
  const told = [];
  for (;;) {
    const text = await page.getByRole("tabpanel").innerText();
    told.push(...(text.match(/debt \d+/g) ?? []));
    if (await earlier.isDisabled()) break;
    const before = await span.textContent();
    await earlier.press("Enter");
    await span.filter({ hasNotText: before }).waitFor();
  }
  assert.deepEqual(told.sort(), grudges.sort());
  assert.match(await span.textContent(), /^From the beginning/);
});

test("the dead have a date and a tree, whose generations never wrap", async (t) => {
  const children = ["A", "B", "C", "D", "E", "F"].map((name) =>
    person(name, { parents: ["edda"] }),
  );
  const die = (input) => input("remove", { id: "edda", why: "died" });
  const page = await open(t, [person("Edda"), ...children], die, "panel=person", PHONE);
  await choosePerson(page, "Who", "edda");
  await sees(page, "Died: Day 0, 10:00");
  await sees(page, "Their life");
  const tops = await page.locator(".member").evaluateAll((all) => all.map((one) => one.offsetTop));
  assert.equal(new Set(tops.slice(1)).size, 1);
  assert.ok(tops[0] < tops[1]);
  assert.equal(await page.locator(".tree path").count(), children.length);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await assertAccessible(page);

  for (const [name, text] of [
    ["Chronicle", "From the beginning to Day 0, 10:00"],
    ["Talk", "Nobody is talking just now."],
    ["Ties", "Edda is not living"],
  ]) {
    await page.getByRole("tab", { name }).click();
    await sees(page, text);
  }
});
