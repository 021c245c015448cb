// The masquerade, played as a visitor would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, serve, visit } from "./harness.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const sees = (page, where, text) => region(page, where).getByText(text).first().waitFor();
const hears = (page, text) => page.getByRole("status").getByText(text).waitFor();
const press = (page, name) => page.getByRole("button", { name }).click();
const pick = (page, name, label) =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });
const entry = (page, list, text) =>
  page.getByRole("list", { name: list }).getByRole("listitem").filter({ hasText: text });

async function go(page, room) {
  await region(page, "The house").getByRole("button", { name: room }).click();
  await region(page, "This room")
    .getByRole("heading", { name: `The ${room}` })
    .waitFor();
}

async function trade(page, guest, give, take) {
  await press(page, guest);
  await pick(page, "Give", give);
  await pick(page, "Ask for", take);
  await press(page, "Trade");
  await hears(page, `${guest} agrees.`);
}

async function openBall(t, options) {
  const base = await serve(t, "masquerade");
  const page = await visit(t, base, options);
  return { page, api: `${base}/v1/worlds/masquerade` };
}

test("the mystery is solved with every kind of move", async (t) => {
  const { page, api } = await openBall(t, { refused: /ball\.move/ });
  await sees(page, "You", "Wren");
  assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["Ball", "Admin"]);
  assert.equal(await page.getByLabel("Playing as").count(), 0);
  await press(page, "The Pig");
  await press(page, /^Ask$/);
  await hears(page, "Tobren came as the Horse.");
  await entry(page, "Heard and found", "Tobren came as the Horse")
    .getByText("says the Pig")
    .waitFor();
  await press(page, "Invite to the next dance");
  await sees(page, "The dance", "Next: the Pig");

  await go(page, "Pantry");
  await press(page, "The Stag");
  await pick(page, "Blank 1", "the Duchess's cup");
  await pick(page, "Blank 2", "the Library");
  await press(page, /^Tell$/);
  await hears(page, "The Stag hears you out.");
  const plan = await (await fetch(`${api}/looks/ball.plan?who=Corvin`)).json();
  assert.equal(
    plan.result.steps.at(-1).because,
    "Mask::Moth: lies-in(Gadget::Cup, Location::Library)",
  );

  await go(page, "Garden");
  await press(page, "Take the ivory fan");
  await go(page, "Ballroom");
  await press(page, "On to the next dance");
  await sees(page, "The dance", "Your partner: the Pig");
  await trade(page, "The Dragon", "the ivory fan", "the brass crank");

  await region(page, "The house").getByRole("button", { name: "Chapel" }).click();
  await hears(page, "The way is closed");
  await press(page, "Use the orrery");
  await press(page, "Drop the brass crank");
  await go(page, "Chapel");
  await press(page, "Use the echo stone");
  await entry(page, "It follows that", "Tobren is the poisoner")
    .getByText("says the Pig")
    .waitFor();

  await go(page, "Gallery");
  await page.getByRole("button", { name: "Use the long clock" }).dblclick({ delay: 100 });
  await sees(page, "Before your eyes", "you used the long clock");
  await go(page, "Garden");
  await press(page, "Use the wishing fountain");
  await press(page, "Wear the Horse");
  await sees(page, "You", "As the Horse");
  await sees(page, "Before your eyes", "you used the wishing fountain");
  await go(page, "Terrace");
  await press(page, "Take the snuffbox");
  await go(page, "Gallery");
  await trade(page, "The Owl", "the snuffbox", "the study key");
  await go(page, "Study");
  await press(page, "Use the steward's ledger");
  await entry(page, "No longer believed", "Tobren came as the Horse").waitFor();
  await entry(page, "It follows that", "Tobren is innocent").getByText("certain").waitFor();

  await go(page, "Gallery");
  await press(page, "Use Corvin's portrait");
  await page.getByRole("dialog").getByText("accuses Corvin, and ends the game").waitFor();
  await press(page, "Do it");
  await sees(page, "The dance", "You have won");
  assert.doesNotMatch(await page.locator(".ball").textContent(), /::|:-|StudyKey/);
  await assertAccessible(page);

  await press(page, "Play again");
  await press(page, "Begin again");
  await sees(page, "The dance", "Dance 1");
  await sees(page, "You", "As the Moth");
  await press(page, "See everything");
  await press(page, "Show me");
  await page.getByRole("tab", { name: "Chronicle" }).waitFor();
});

test("it works by keyboard at phone width, and dawdling loses", async (t) => {
  const { page } = await openBall(t, { viewport: { width: 360, height: 740 } });
  await page.getByRole("button", { name: "The Dragon" }).press("Enter");
  assert.match(await page.locator(":focus").textContent(), /The Dragon/);
  await page.getByRole("button", { name: "Invite to the next dance" }).press("Enter");
  await hears(page, "The Dragon does not say yes.");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  for (let dance = 1; dance < 7; dance++) {
    await sees(page, "The dance", `Dance ${dance}`);
    await page.getByRole("button", { name: "On to the next dance" }).press("Enter");
  }
  await sees(page, "The dance", "You have lost");
});

test("a world's text stays text, and rules and refusals are in plain words", async (t) => {
  const { page, api } = await openBall(t, { refused: /ball\.move/ });
  const text = '<img src="x"><b>bold</b>';
  const ball = {
    intro: text,
    masks: [{ id: "Pig", label: text }],
    phrases: { "came-as": `{Character} ${text} {Mask}` },
  };
  await fetch(`${api}/inputs/define`, { method: "POST", body: JSON.stringify({ ball }) });
  await sees(page, "What you know", text);
  await press(page, text);
  assert.equal(await page.locator(".ball img").count(), 0);
  await assertAccessible(page);
  await region(page, "What you know").getByText("Rules").click();
  await sees(page, "What you know", "Guest C can get into the Study if guest C has the study key.");
  await region(page, "The house").getByRole("button", { name: "Study" }).click();
  await hears(page, "The way is locked, and needs the study key.");
});
