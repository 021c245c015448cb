// Acting safely: double clicks, refusals, the past, the address, and looking after a world.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertAccessible, choosePerson, DESKTOP, PHONE, sender, serve, visit } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const field = (page, name) => page.getByRole("combobox", { name, exact: true });
const drawn = (page, text) => page.getByRole("img", { name: text }).waitFor();
const says = (page, text) => page.getByText(text).first().waitFor();

const MILL = {
  start: 480,
  places: [{ id: "mill" }, { id: "tower", region: "hill" }],
  links: [["mill", "tower", 5]],
  people: [
    { id: "ida", name: "Ida", home: "mill" },
    { id: "hob1", name: "Hob", home: "mill" },
    { id: "hob2", name: "Hob", home: "mill" },
    { id: "cole", name: "Éric", home: "mill", player: true },
  ],
  bree: { starter: true },
};

async function open(t, query, options, world = MILL) {
  const base = await serve(t, "scholar");
  const send = sender(base);
  await send("PUT", "here", world);
  const page = await visit(t, `${base}/?world=here&${query}`, options);
  await drawn(page, /people/);
  return { page, send, base };
}

const WAYS = [
  ["by mouse on a desktop", DESKTOP, (control) => control.click()],
  ["by keyboard on a phone", PHONE, (control) => control.press("Enter")],
];

for (const [way, size, press] of WAYS)
  test(`a deed is done once, refused by its field, and kept from the past, ${way}`, async (t) => {
    const { page, send } = await open(t, "panel=meddle", { ...size, refused: /grudgeAgainst/ });
    await field(page, "Held by").fill("éri");
    await field(page, "Held by").press("Enter");
    await page.waitForFunction(() => document.activeElement.value === "Éric");
    await field(page, "Against").fill("hob");
    await page.getByRole("option", { name: /^Hob .*hob2$/ }).waitFor();
    await assertAccessible(page);
    await choosePerson(page, "Against", "cole");
    await press(button(page, "Plant"));
    await says(page, "Against: must be someone other than “Held by”.");
    assert.equal(await field(page, "Against").getAttribute("aria-invalid"), "true");

    await choosePerson(page, "Against", "ida");
    const held = [];
    await page.route(/grudgeAgainst/, (route) => held.push(route));
    await page.locator("[aria-disabled]").waitFor({ state: "detached" });
    await button(page, "Plant").focus();
    await Promise.all([page.waitForRequest(/grudgeAgainst/), page.keyboard.press("Enter")]);
    await page.keyboard.press("Enter");
    await page.unroute(/grudgeAgainst/);
    await Promise.all(held.map((route) => route.continue().catch(() => {})));
    await page.getByRole("heading", { name: "Éric" }).waitFor();
    assert.equal((await send("GET", "here")).inputs, 1);

    await send("POST", "here/advance", { minutes: 60 });
    await says(page, "Day 0, 09:00");
    await page.getByRole("tab", { name: "Time" }).click();
    await page.getByRole("slider", { name: "Moment" }).fill("500");
    await send("POST", "here/advance", { minutes: 60 });
    await says(page, "now is Day 0, 10:00");
    await press(button(page, "Step"));
    await page.getByRole("dialog").waitFor();
    await assertAccessible(page);
    await press(page.getByRole("dialog").getByRole("button", { name: "Fork here" }));
    await says(page, "Day 0, 08:30");
    assert.deepEqual(
      [(await send("GET", "here")).t, (await send("GET", "here-day-0")).t],
      [600, 510],
    );
  });

test("a double click acts once, and nothing moves under the pointer", async (t) => {
  const { page, send } = await open(t, "", DESKTOP);
  await field(page, "Speed").selectOption("60");
  // The second click comes after the first has been answered.
  await button(page, "Step").click();
  await says(page, "Day 0, 08:10");
  await page.locator(".pace [aria-disabled]").waitFor({ state: "detached" });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await page.locator(".pace [aria-disabled]").count(), 0);
  const { t: now, speed } = await send("GET", "here");
  assert.deepEqual([now, speed], [490, 0]);

  const whileAiming = await page.evaluate(async () => {
    const { h, redraw } = await import("./dom.js");
    const box = document.body.appendChild(h("div", { id: "box" }));
    const show = (text) => redraw(box, text, () => h("button", {}, text));
    show("old");
    box.firstChild.dispatchEvent(
      new PointerEvent("pointermove", { bubbles: true, pointerType: "mouse" }),
    );
    show("new");
    return box.textContent;
  });
  assert.equal(whileAiming, "old");
  await page.mouse.move(1, 1);
  await button(page, "new").waitFor();
});

test("the address holds what is in view, and the map follows the player", async (t) => {
  const { page, send } = await open(t, "who=cole&panel=meddle", {
    ...DESKTOP,
    refused: /worlds\/here\//,
  });
  await send("POST", "here/inputs/go", { id: "cole", to: "tower" });
  await send("POST", "here/advance", { minutes: 30 });
  await drawn(page, /^hill/);
  await page.getByRole("tab", { name: "Time" }).click();
  await page.getByRole("slider", { name: "Moment" }).fill("481");
  await page.waitForURL(/at=481/);
  await page.reload();
  await says(page, "now is Day 0, 08:30");
  await drawn(page, /^hill/);
  await page.goBack();
  await says(page, "Day 0, 08:30");
  await page.goBack();
  await page.getByRole("tab", { name: "Meddle", selected: true }).waitFor();

  await send("DELETE", "here");
  await says(page, "There is no world called “here”.");
  assert.equal(await page.getByRole("tab").count(), 0);
  await assertAccessible(page);
  await page.getByRole("link", { name: "Open scholar" }).click();
  await page.getByRole("tab", { name: "Table" }).waitFor();
});

test("a server that hangs is reported", async (t) => {
  const { page } = await open(t, "", PHONE);
  await page.clock.install();
  let release;
  const hung = new Promise((resolve) => (release = resolve));
  await page.route(/v1\/worlds$/, release, { times: 1 });
  const route = await hung;
  await page.clock.fastForward(9000);
  await says(page, "The server is not answering.");
  await route.continue();
  await page.getByText("not answering").waitFor({ state: "detached" });
});

test("the admin saves, loads, and issues and revokes a token", async (t) => {
  const { page, send, base } = await open(t, "panel=admin", PHONE);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save the game").click(),
  ]);
  await send("POST", "here/advance", { minutes: 60 });
  await says(page, "Day 0, 09:00");
  await page.getByLabel("A saved game").setInputFiles(await download.path());
  await button(page, "Load").click();
  await button(page, "Replace it").click();
  await says(page, /^Loaded /);
  assert.equal((await send("GET", "here")).t, 480);

  await choosePerson(page, "Person", "cole");
  await button(page, "Issue").click();
  await says(page, "plays Éric");
  await assertAccessible(page);
  const guest = await visit(t, "about:blank", { refused: /\/v1\// });
  await guest.addInitScript(
    (token) => sessionStorage.setItem("token", token),
    await page.getByLabel("New token").inputValue(),
  );
  await guest.goto(base);
  await drawn(guest, /people/);
  await button(page, "Revoke").click();
  await button(page, "Revoke it").click();
  await says(guest, "That token was not accepted.");
  assert.equal(await guest.locator("aside").textContent(), "");
  assert.equal(await guest.getByRole("img").count(), 0);
});

test("of ten thousand people, only those in view are loaded, and any is found", async (t) => {
  const world = JSON.parse(
    execFileSync(process.env.KITH, ["generate", "--people", "10000"], { maxBuffer: 1e8 }),
  );
  const base = await serve(t, "scholar");
  await sender(base)("PUT", "here", world);
  const page = await visit(t, "about:blank", DESKTOP);
  const lists = [];
  page.on(
    "request",
    (request) => /\/(scene|people)(\?|$)/.test(request.url()) && lists.push(request.url()),
  );
  const narrowed = page.waitForResponse(/scene\?.*places=/);
  await page.goto(`${base}/?world=here&panel=meddle`);
  assert.ok((await (await narrowed).json()).people.length < 1000);
  const { id, name } = world.people.at(-1);
  await choosePerson(page, "Starter", id);
  assert.equal(await field(page, "Starter").inputValue(), name);
  for (const url of lists)
    assert.ok(new URL(url).searchParams.get("limit") <= 1500 && /limit=|id=/.test(url), url);
});
