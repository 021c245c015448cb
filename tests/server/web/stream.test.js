// The event stream, as a browser's own EventSource uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Kith, sleep } from "../../../server/web/kith.js";
import { launch, visit } from "./harness.js";

const TOKEN = "the-admins-token";

// Gives a town under a token, and a page of its origin that runs nothing of its own.
async function prepare(t) {
  const server = await launch(t, "town", { KITH_TOKEN: TOKEN });
  const page = await visit(t, `${server.base}/kith.js`, { refused: /\/events|favicon/ });
  return { server, page, town: new Kith(server.base, TOKEN).world("town") };
}

async function listen(page, url) {
  await page.evaluate((url) => {
    window.heard = [];
    window.source = new EventSource(url);
    window.source.onmessage = ({ data }) => window.heard.push(JSON.parse(data).t);
  }, url);
}

const until = async (page, condition) => {
  for (let tries = 0; !(await page.evaluate(condition)); tries++) {
    assert.ok(tries < 1200, `waited in vain for ${condition}`);
    await sleep(50);
  }
};
const opened = (page) => until(page, () => window.source.readyState === EventSource.OPEN);
const closed = (page) => until(page, () => window.source.readyState === EventSource.CLOSED);
const statusOf = async (url) => (await fetch(url)).status;

test("a stream that drops before its first event loses none, and outlives its ticket", async (t) => {
  const { server, page, town } = await prepare(t);
  const { ticket } = (await town.view("ticket", { seconds: 5 })).body;
  const url = `${server.base}${town.path}/events?type=market:phase&ticket=${ticket}`;
  await listen(page, url);
  await opened(page);
  await page.context().setOffline(true);
  await server.stop();
  await server.start();
  await town.send("advance", { minutes: 10 });
  await sleep(6000);
  assert.equal(await statusOf(url), 401);
  await page.context().setOffline(false);
  await until(page, () => window.heard.length);
  assert.deepEqual(await page.evaluate(() => window.heard), [8 * 60]);
});

test("a finished stream stops reconnecting", async (t) => {
  const { page, town } = await prepare(t);
  await town.send("advance", { minutes: 60 });
  const statuses = [];
  page.on(
    "response",
    (answer) => answer.url().includes("/events") && statuses.push(answer.status()),
  );
  await listen(
    page,
    await town.streamUrl({ after: 0, type: "market:phase", since: 480, until: 500 }),
  );
  await closed(page);
  assert.deepEqual(await page.evaluate(() => window.heard), [8 * 60]);
  assert.deepEqual(statuses, [200, 204]);
});

test("a ticket opens only its world's events, as its token's holder, and ends with it", async (t) => {
  const { server, page, town } = await prepare(t);
  const person = (await town.view("people")).body.people[0].id;
  const { id, token } = await town.send("tokens", { role: "player", person });
  await town.send("forks", { name: "copy" });
  await town.send("advance", { minutes: 120 });
  const played = new Kith(server.base, token).world("town");
  const url = await played.streamUrl({ after: 0 });
  assert.deepEqual(
    await (await fetch(url)).json(),
    (await played.view("events", { after: 0 })).body,
  );
  for (const right of [url, await town.streamUrl()])
    for (const wrong of [
      right.replace("/events", "/ticket"),
      right.replace("/events", "/people"),
      right.replace("/town/", "/copy/"),
      right.replace(/(ticket=\w+\.)/, "$19"),
      right.slice(0, -1),
    ])
      assert.equal(await statusOf(wrong), 401, wrong);
  assert.equal(await statusOf(url.replace(id, "admin")), 401);

  await listen(page, url);
  await until(page, () => window.heard.length);
  await town.kith.request("DELETE", `${town.path}/tokens/${id}`);
  await closed(page);
  assert.equal(await statusOf(url), 401);
});
