// The bundled worlds under a player's and a viewer's token. Any request that is refused fails a test.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choosePerson, serve, visit } from "./harness.js";

const ADMIN = "the-admins-own-token";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const sees = (page, text) => page.getByRole("tabpanel").getByText(text).first().waitFor();
const offers = (page, name) => page.getByRole("button", { name, exact: true }).count();

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await press(page, "Enter");
  await page.getByRole("tab").first().waitFor();
  return page.getByRole("tab").allInnerTexts();
}

// Gives the page, still without a token, and the admin's way to POST to the world.
async function open(t, world) {
  const base = await serve(t, world, { KITH_TOKEN: ADMIN });
  async function post(path, body) {
    const headers = { Authorization: `Bearer ${ADMIN}` };
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(`${base}/v1/worlds/${world}/${path}`, request);
    assert.ok(response.ok, path);
    return response.json();
  }
  const page = await visit(t, base, { refused: /\/v1\/worlds$/ });
  const as = async (role, person) => signIn(page, (await post("tokens", { role, person })).token);
  return { page, post, as };
}

test("a stranger plays the masquerade, and a viewer watches", async (t) => {
  const { page, post, as } = await open(t, "masquerade");
  assert.deepEqual(await as("player", "Wren"), ["Chronicle", "Talk", "Person", "Play", "Ball"]);
  await page.getByRole("button", { name: "The Pig" }).click();
  await press(page, "Ask");
  await sees(page, "Tobren came as the Horse.");
  await press(page, "Invite to the next dance");
  await Promise.all([page.waitForResponse(/ball\.done/), press(page, "On to the next dance")]);
  await post("advance", { minutes: 5 });
  await sees(page, /Dance 2/);
  await tab(page, "Person");
  await page.getByRole("combobox", { name: "Who" }).click();
  const whom = page.getByRole("listbox").getByRole("option");
  await whom.first().waitFor();
  assert.deepEqual(await whom.evaluateAll((all) => all.map((one) => one.dataset.id)), ["Wren"]);

  await press(page, "Sign out");
  assert.deepEqual(await as("viewer"), ["Chronicle", "Talk", "Person", "Ties", "Time", "Ball"]);
  await sees(page, /Dance 2/);
  assert.ok(
    await page.getByRole("region", { name: "The house" }).getByRole("button").first().isDisabled(),
  );
  await tab(page, "Time");
  await sees(page, "Mean mood");
  assert.equal((await offers(page, "Fork here")) + (await offers(page, "Run")), 0);
});

test("a stranger plays the scholar, while the admin keeps the time", async (t) => {
  const { page, post, as } = await open(t, "scholar");
  await as("player", "isolde");
  for (const name of [/^Study/, /letter/i])
    await page.getByRole("region", { name: "In hand" }).getByRole("button", { name }).click();
  await page.getByRole("button", { name: /^Start/ }).click();
  await sees(page, "min left");
  assert.equal(await offers(page, "Wait it out"), 0);
  await post("advance", { minutes: 120 });
  await page
    .getByRole("region", { name: "In hand" })
    .getByRole("button", { name: /key/i })
    .waitFor();
});

test("a stranger talks and acts in town, and sees no mind but their own", async (t) => {
  const { page, post, as } = await open(t, "town");
  for (const name of ["Guest", "Host"])
    await post("inputs/person", { id: name, def: { player: true, home: "square" } });
  await as("player", "Guest");
  await tab(page, "Play");
  await press(page, "Talk to Host");
  await page.getByRole("button", { name: /a compliment/ }).click();
  await sees(page, /Took your last words/);
  await tab(page, "Talk");
  await page.getByRole("tabpanel").locator("q").first().waitFor();
  await post("advance", { minutes: 30 });

  await tab(page, "Person");
  await choosePerson(page, "Who", "Guest");
  await sees(page, "Mood");
  await choosePerson(page, "Who", "Host");
  await page.getByRole("heading", { name: "Host" }).waitFor();
  assert.equal(await page.getByRole("heading", { name: "Mood" }).count(), 0);
  await tab(page, "Chronicle");
  await page
    .locator(".beat", { hasText: /Guest.*Host/ })
    .first()
    .waitFor();

  await post("inputs/bree.end", { id: "Guest" });
  await tab(page, "Play");
  await press(page, "Done");
  const [answer] = await Promise.all([page.waitForResponse(/inputs\/direct/), press(page, "Do")]);
  assert.ok(answer.ok());
});
