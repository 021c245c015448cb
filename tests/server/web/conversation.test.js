// Holding a conversation as a player, and watching other people's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, choosePerson, DESKTOP, PHONE, sender, serve, visit } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name });
const tab = (page, name) => page.getByRole("tab", { name }).click();
const sees = (page, text) => page.getByRole("tabpanel").getByText(text).first().waitFor();

// Ash and ten guests are at an inn, where nobody starts talking by themselves. Bo likes Ash.
const guests = ["Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit"];
const INN = {
  start: 600,
  map: {
    legend: { ".": { label: "gravel" } },
    regions: [
      { id: "vale", tiles: Array(4).fill("....") },
      { id: "hill", name: "High Hill", tiles: [".."] },
    ],
  },
  places: [
    { id: "inn", position: [0, 0], size: [4, 4] },
    { id: "tower", region: "hill", position: [0, 0] },
  ],
  links: [["inn", "tower", 5]],
  people: [
    { id: "ash", name: "Ash", home: "inn", player: true },
    ...guests.map((name) => ({
      id: name.toLowerCase(),
      name,
      home: "inn",
      player: name !== "Bo",
      regard: { ash: name === "Bo" ? 0.9 : 0 },
    })),
  ],
  bree: { starter: true, moves: [{ id: "boast", label: "I once wrestled a bear." }] },
  moduleConfig: { bree: { talk: 0 } },
};

async function open(t, query, options) {
  const base = await serve(t, "scholar");
  const send = sender(base);
  await send("PUT", "inn", INN);
  const input = async (name, args) => (await send("POST", `inn/inputs/${name}`, args)).result;
  return { page: await visit(t, `${base}/?world=inn&${query}`, options), send, input };
}

async function assertInView(page, locator) {
  const { y, height } = await locator.boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${locator} is off the screen`);
}

for (const [how, options, use] of [
  ["by mouse on a desktop", DESKTOP, (control) => control.click()],
  ["by keyboard on a phone", PHONE, (control) => control.press("Enter")],
])
  test(`a conversation fills the screen, ${how}`, async (t) => {
    const { page, send } = await open(t, "panel=play&who=ash", options);
    await button(page, "Talk to Kit").waitFor();
    assert.equal(await button(page, /^Talk to/).count(), guests.length);
    await use(button(page, "Talk to Bo"));
    await sees(page, "Likes you.");
    await use(button(page, /wrestled a bear/));
    await sees(page, /took your last words/);
    await sees(page, "Your turn.");

    const { transcript } = await send("GET", "inn/exchanges/ash");
    const answer = transcript.at(-1).data;
    assert.equal(answer.who, "bo");
    const words = page.getByRole("log").locator("q").last();
    assert.equal(await words.textContent(), answer.text);
    const [first, leave] = [page.locator(".option").first(), page.locator(".option").last()];
    for (const part of [page.getByRole("heading", { name: "Bo" }), words, first, leave])
      await assertInView(page, part);
    const { width } = await page.getByRole("log").boundingBox();
    assert.ok(width > options.viewport.width / 2);
    await assertAccessible(page);

    await use(leave);
    await use(button(page, "Done"));
    await button(page, /with Bo$/).waitFor();
  });

test("a player is told of being spoken to, is not aimed at another, and takes the road", async (t) => {
  const { page, send, input } = await open(t, "panel=chronicle&who=ash", PHONE);
  const { id } = await input("bree.start", { kind: "compliment", a: "bo", b: "ash" });
  await send("POST", "inn/advance", { minutes: 20 });
  await button(page, "Bo spoke to you").click();
  const { transcript } = await send("GET", `inn/exchanges/${id}`);
  await page.getByRole("log").getByText(transcript[0].data.text).waitFor();
  await button(page, "Bo spoke to you").waitFor({ state: "detached" });
  await button(page, "Done").press("Enter");

  await button(page, "Talk to Cy").focus();
  await input("remove", { id: "cy" });
  await button(page, "Talk to Cy").waitFor({ state: "detached" });
  assert.equal(await page.locator(":focus").textContent(), "Choose someone to talk to.");
  await assertAccessible(page);

  const { token } = await send("POST", "inn/tokens", { role: "player", person: "ash" });
  await page.evaluate((token) => sessionStorage.setItem("token", token), token);
  await page.reload();
  await page.getByLabel("Walk to").selectOption("High Hill (5 minutes by road)");
  await Promise.all([page.waitForResponse(/inputs\/go/), button(page, /^Go$/).click()]);
  await send("POST", "inn/advance", { minutes: 30 });
  await page.getByRole("img", { name: /^High Hill/ }).waitFor();
});

test("in Talk a card keeps its place, gains latecomers, and outlasts another tab", async (t) => {
  const { page, send, input } = await open(t, "panel=talk", DESKTOP);
  const { id } = await input("bree.start", { kind: "chat", a: "bo", b: "cy" });
  const card = page.getByRole("article").first();
  await card.locator("summary").first().press("Enter");
  const [{ data }] = (await send("GET", `inn/exchanges/${id}`)).transcript;
  const total = data.parts.reduce((sum, [, value]) => sum + value, data.luck);
  await card.getByText(new RegExp(`Total .${Math.abs(total).toFixed(2)}`)).waitFor();
  await card.getByText(/Warm from \+2\.00, good from \+0\.75/).waitFor();
  await card.getByRole("term").getByText("This kind of talk").waitFor();
  await assertAccessible(page);

  const { y } = await card.boundingBox();
  await input("bree.start", { kind: "joke", a: "ed", b: "flo" });
  await page.getByRole("article").nth(1).getByText("Ed and Flo").waitFor();
  assert.equal((await card.boundingBox()).y, y);
  await input("bree.join", { exchange: id, id: "di" });
  await card.getByText("Bo, Cy and Di").waitFor();
  await choosePerson(page, "With", "di");
  await page.getByText("Ed and Flo").waitFor({ state: "detached" });
  await card.getByText("Bo, Cy and Di").waitFor();

  await tab(page, "Ties");
  await send("POST", "inn/advance", { minutes: 120 });
  await tab(page, "Talk");
  await card.getByText("ended").waitFor();
  await button(page, "Clear the ended").press("Enter");
  await sees(page, "Nobody is talking just now.");
});
