// Watching a town, meddling in it and playing in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { choosePerson, launch, sender, serve, visit } from "./harness.js";

const tab = (page, name) => page.getByRole("tab", { name }).click();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const pick = (page, name, value) =>
  page.getByRole("combobox", { name, exact: true }).selectOption(value);
const sees = (page, text) => page.getByRole("tabpanel").getByText(text).first().waitFor();
const drawn = (page, text) => page.getByRole("img", { name: text }).waitFor();
const PARCHMENT = "#f8f0d2";
const PHONE = { width: 360, height: 740 };

// A street of 12 tiles by 5, at 11:55. Ida and Bram stand side by side, and Cole at its far end.
const street = (ida = "Ida") => ({
  start: 715,
  map: {
    legend: { ".": { label: "gravel" } },
    regions: [
      { id: "vale", tiles: Array(5).fill(".".repeat(12)) },
      { id: "hill", tiles: [".."] },
    ],
  },
  places: [
    { id: "stall", position: [1, 3] },
    { id: "forge", position: [2, 3] },
    { id: "gate", position: [10, 3] },
    { id: "tower", region: "hill", position: [0, 0] },
  ],
  people: [
    { id: "ida", name: ida, home: "stall", profession: "farmer" },
    { id: "bram", name: "Bram", home: "forge", profession: "smith" },
    { id: "cole", name: "Cole", home: "gate", player: true },
    { id: "dee", name: "Dee", home: "tower" },
  ],
  market: { templates: [{ between: ["farmer", "smith"], lines: ["{a} asks {b} for a plough."] }] },
  bree: { starter: true },
});

async function open(t, world, query = "", options = {}) {
  const server = await launch(t, "scholar");
  const send = sender(server.base);
  await send("PUT", "here", world);
  const page = await visit(t, `${server.base}/?world=here&${query}`, options);
  await drawn(page, /people/);
  return { page, send, server };
}

// Waits until the canvas has a colour, and only between two of the street's columns. The street is
// centred, at 48 pixels to a tile.
const painted = (page, colour, from, to) =>
  page.waitForFunction(
    ([colour, from, to]) => {
      const canvas = document.querySelector("canvas");
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.fillStyle = colour;
      copy.fillRect(0, 0, 1, 1);
      const [wanted] = new Uint32Array(copy.getImageData(0, 0, 1, 1).data.buffer);
      copy.drawImage(canvas, 0, 0);
      const columns = [];
      new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer).forEach(
        (pixel, i) => {
          if (pixel === wanted) columns.push(6 + ((i % canvas.width) - canvas.width / 2) / 48);
        },
      );
      return (
        columns.length > 100 &&
        columns.filter((x) => x >= from && x <= to).length > 0.9 * columns.length
      );
    },
    [colour, from, to],
    { polling: 100 },
  );

const coatOf = (page, id) =>
  page.evaluate(async (id) => (await import("./stage/figures.js")).appearanceOf(id).coat, id);

async function clickTile(page, x, y) {
  const { width, height } = await page.locator("canvas").boundingBox();
  await page
    .locator("canvas")
    .click({ position: { x: width / 2 + (x - 5.5) * 48, y: height / 2 + (y - 2) * 48 } });
}

test("a player walks to a click, is seen on the way, and speaks to a neighbour", async (t) => {
  const { page, send } = await open(t, street(), "panel=play&who=cole");
  const coat = await coatOf(page, "cole");
  await painted(page, coat, 10, 11);
  await sees(page, "Nobody. Walk up to someone.");
  await Promise.all([page.waitForResponse(/inputs\/go/), clickTile(page, 3, 3)]);
  await send("POST", "here/advance", { minutes: 3 });
  await painted(page, coat, 7, 8);
  await pick(page, "Speed", "20");
  await press(page, "Run");
  await painted(page, coat, 3, 4);
  await press(page, "Pause");

  await press(page, "Talk to Bram");
  await sees(page, "Your turn.");
  const { who, waiting } = await send("GET", "here/exchanges/cole");
  assert.deepEqual([who, waiting], [["cole", "bram"], "cole"]);
});

test("a chat leaves a bubble and a line in the chronicle, which can be filtered", async (t) => {
  const { page, send } = await open(t, street());
  await press(page, "Step");
  const line = page.getByRole("listitem").filter({ hasText: /💬Ida asks Bram for a plough\./ });
  await line.waitFor();
  await painted(page, PARCHMENT, 1.4, 2.6);

  await send("POST", "here/advance", { minutes: 300 });
  await page
    .getByRole("listitem")
    .filter({ hasText: /17:00⌛/ })
    .waitFor();
  await choosePerson(page, "About", "cole");
  await line.first().waitFor({ state: "detached" });
  await choosePerson(page, "About", "ida");
  await line.first().waitFor();
  await pick(page, "Weight", "Great events");
  await line.first().waitFor({ state: "detached" });
});

test("in the bundled town, an exchange started from the page is seen to its end", async (t) => {
  const base = await serve(t, "town");
  const page = await visit(t, `${base}/?panel=meddle`);
  await choosePerson(page, "Starter", "hob");
  await choosePerson(page, "Listener", "maud");
  await pick(page, "Kind", "joke");
  await press(page, "Start");
  const card = page.getByRole("article").first();
  await card.getByText("Hob Thatcher and Maud Thatcher").waitFor();
  await card.getByText("talking…").waitFor();
  const { id, transcript } = await sender(base)("GET", "town/exchanges/hob");
  const { text, manner, parts } = transcript[0].data;
  await card.locator("summary").filter({ hasText: text }).filter({ hasText: manner }).click();
  await card.getByRole("term").first().waitFor();
  assert.equal(await card.getByRole("term").count(), parts.length + 1);

  await pick(page, "Speed", "20");
  await press(page, "Run");
  await card.getByText("ended").waitFor();
  const ended = await sender(base)("GET", `town/exchanges/${id}`);
  assert.deepEqual(
    await card.locator("q").allTextContents(),
    ended.transcript.map(({ data }) => data.text),
  );
  assert.equal(await card.locator(".state .chip").textContent(), ended.outcome);

  await card.getByRole("button", { name: "Hob Thatcher" }).click();
  for (const name of ["Doing", "Needs", "Mood", "Friends", "Grudges", "Family"])
    await page.getByRole("heading", { name, exact: true }).waitFor();
  await pick(page, "Region", "stonewick");
  await drawn(page, /^Stonewick/);
  await press(page, "Find");
  await drawn(page, /^Alderford/);
});

test("a grudge is planted, and any input is sent by a form", async (t) => {
  const { page, send } = await open(t, street(), "panel=meddle", { refused: /inputs\/remove/ });
  await pick(page, "Input", "remove");
  await page.getByRole("textbox", { name: "id", exact: true }).fill("nobody");
  await press(page, "Send");
  await press(page, "Remove");
  await sees(page, /^Id: .*nobody/);
  await page.getByRole("textbox", { name: "id", exact: true }).fill("cole");
  await press(page, "Send");
  await press(page, "Remove");
  await drawn(page, /: 2 people/);

  await choosePerson(page, "Held by", "ida");
  await choosePerson(page, "Against", "bram");
  await page.getByRole("textbox", { name: "Over" }).fill("a bent plough");
  await press(page, "Plant");
  await sees(page, "Over the bent plough");
  assert.equal((await send("GET", "here/people/ida")).grudges[0].against, "bram");
});

test("the page says that the server is away, and picks up where it was", async (t) => {
  const { page, send, server } = await open(t, street(), "panel=talk", { refused: /\/v1\// });
  await send("POST", "here/inputs/bree.start", { kind: "compliment", a: "ida", b: "bram" });
  await sees(page, "talking…");
  await server.stop();
  await page.getByRole("status").getByText("The server is away").waitFor();
  await server.start();
  await page.getByText("The server is away").waitFor({ state: "detached" });
  await press(page, "Step");
  await page.getByText("Day 0, 12:05").waitFor();
  await page
    .getByRole("article")
    .filter({ hasText: "compliment · 11:55" })
    .getByText("ended")
    .waitFor();
});

test("a token is asked for, and a wrong one is turned away", async (t) => {
  const token = "a-token-of-some-length";
  const page = await visit(t, await serve(t, "town", { KITH_TOKEN: token }), {
    refused: /\/v1\/worlds$/,
  });
  await page.getByLabel("Token").fill("wrong");
  await press(page, "Enter");
  await page.getByText("That token was not accepted.").waitFor();
  await page.getByLabel("Token").fill(token);
  await press(page, "Enter");
  await drawn(page, /^Alderford/);
});

test("a name that is markup shows as text everywhere, under a strict policy", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const { page, send, server } = await open(t, street(name), "who=ida");
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.written.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  await send("POST", "here/advance", { minutes: 10 });
  await send("POST", "here/inputs/bree.grudgeAgainst", { a: "bram", b: "ida", by: 0.9, why: name });
  await send("POST", "here/inputs/bree.start", { kind: "insult", a: "ida", b: "bram" });
  const shows = (selector) =>
    page
      .getByRole("tabpanel")
      .locator(selector, { hasText: name })
      .first()
      .waitFor({ state: "attached" });
  await shows(".beat");
  await tab(page, "Talk");
  await shows("summary");
  await page.getByRole("button", { name }).first().click();
  await shows("h2");
  await choosePerson(page, "Who", "bram");
  await shows("li");
  await tab(page, "Ties");
  await page.getByLabel(name, { exact: true }).waitFor();
  await tab(page, "Play");
  await shows(".speech");
  await tab(page, "Meddle");
  await page.getByRole("combobox", { name: "Starter" }).fill("img");
  await shows("[role=option]");
  await page.waitForFunction((name) => window.written.has(name), name);
  assert.equal(await page.locator("img").count(), 0);

  const policy = (await fetch(server.base)).headers.get("Content-Security-Policy");
  assert.match(policy, /^default-src 'none'; script-src 'self'; style-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*|http/);
});

test("it works by keyboard at phone width", async (t) => {
  const { page, send } = await open(t, street(), "who=cole", { viewport: PHONE });
  const focused = () => page.locator(":focus");
  while (!(await page.locator("canvas:focus").count())) await page.keyboard.press("Tab");
  await Promise.all([page.waitForResponse(/inputs\/go/), page.keyboard.press("ArrowUp")]);
  await page.keyboard.press("n");
  await page.getByText("Day 0, 12:05").waitFor();
  assert.deepEqual((await send("GET", "here/people/cole")).tile, { region: "vale", x: 10, y: 2 });

  await page.getByRole("button", { name: "Bram" }).first().press("Enter");
  await page.getByRole("heading", { name: "Bram" }).waitFor();
  assert.equal(await focused().textContent(), "Person");
  const tops = new Set();
  for (const name of ["Ties", "Play", "Meddle", "Time", "Admin", "Chronicle", "Talk"]) {
    await page.keyboard.press("ArrowRight");
    await page.getByRole("tabpanel", { name }).locator("select, input").first().waitFor();
    tops.add((await focused().boundingBox()).y);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  }
  assert.equal(tops.size, 1);
  await page.keyboard.press("p");
  await page.getByRole("button", { name: "Pause" }).waitFor();
});

test("a world without places still shows its people", async (t) => {
  const { page } = await open(t, { start: 720, people: [{ id: "ida" }] });
  await painted(page, await coatOf(page, "ida"), 5.5, 6.5);
  await page.locator("canvas").click();
  await page.getByRole("heading", { name: "ida" }).waitFor();
});

test("a thousand people without a map are drawn, found and spoken to", async (t) => {
  const world = JSON.parse(
    execFileSync(process.env.KITH, ["generate", "--people", "1000"], { maxBuffer: 1e8 }),
  );
  const { page, send } = await open(t, world, "panel=talk");
  await drawn(page, /: 1000 people/);
  await sees(page, /talking/);
  await send("POST", "here/advance", { minutes: 30 });
  await sees(page, "The page is full.");
  await page.getByRole("article").getByText("ended").first().waitFor();

  const { id, name } = world.people[150];
  await tab(page, "Person");
  await choosePerson(page, "Who", id);
  await page.getByRole("heading", { name }).waitFor();
  await tab(page, "Play");
  await pick(
    page,
    "Arrive at",
    (await send("GET", "here/scene")).people.find((one) => one.exchange).place,
  );
  await press(page, "Step in");
  await drawn(page, /: 1001 people/);
  await page
    .getByRole("button", { name: /^Talk to/ })
    .first()
    .click();
  await sees(page, "Your turn.");
});
