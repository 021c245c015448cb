// Whether a served world of 1,000 slows down with age.
import { cpSync, existsSync, renameSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DAY,
  fresh,
  inTurns,
  kept,
  mean,
  median,
  run,
  serve,
  sized,
  stopwatch,
  town,
} from "./tools.js";

const PEOPLE = 1000;

async function serveNew(name) {
  const server = await serve(fresh(name));
  await server.create("town", await town(PEOPLE));
  return server;
}

// The server's processor seconds per person-day.
async function costOfDay(server) {
  const began = server.processorSeconds;
  const { people } = await server.advance("town", DAY);
  return (server.processorSeconds - began) / people;
}

// Lives the year, and keeps its world for `past`. The week from day 300 takes turns with the week
// from day 30 of a second server, so that both meet the same noise.
async function year() {
  const [young, old] = [await serveNew("month"), await serveNew("growing")];
  await young.advance("town", sized(30, 3) * DAY);
  await old.advance("town", sized(300, 10) * DAY);
  const [day30, day300] = [[], []];
  for (let day = 0; day < 7; day++) {
    day30.push(await costOfDay(young));
    day300.push(await costOfDay(old));
  }
  await young.stop();
  await old.advance("town", sized(58, 1) * DAY);
  await old.stop();
  renameSync(kept("growing"), fresh("year"));
  return { day30: mean(day30), day300: mean(day300) };
}

async function restart(data) {
  let server;
  const seconds = await stopwatch(async () => {
    server = await serve(data);
    await server.ask("GET", "/town/people?limit=1");
  });
  return [server, seconds];
}

async function cleanRestart(data) {
  const [server, seconds] = await restart(data);
  await server.stop();
  return seconds;
}

// The mean over seven crashes a day apart, which fall at all distances from the last snapshot.
async function crashes(data) {
  const taken = [];
  let [server] = await restart(data);
  for (let day = 0; day < 7; day++) {
    await server.advance("town", DAY);
    await server.stop("SIGKILL");
    [server, taken[day]] = await restart(data);
  }
  await server.stop("SIGKILL");
  return mean(taken);
}

// The mean over a moment in each of the last seven days. It goes backwards, so that none is
// reached from the one before.
async function lastWeek(data) {
  const [server] = await restart(data);
  const { t } = await server.ask("GET", "/town");
  const taken = [];
  for (let day = 0.5; day < 7; day++)
    taken.push(
      await stopwatch(async () => {
        while (!(await server.send("GET", `/v1/worlds/town/people?limit=1&at=${t - day * DAY}`)))
          await sleep(1);
      }),
    );
  await server.stop();
  return mean(taken);
}

async function past() {
  if (!existsSync(kept("year"))) await year();
  const server = await serveNew("week");
  await server.advance("town", 7 * DAY);
  await server.stop();
  cpSync(kept("year"), fresh("year-copy"), { recursive: true });
  const both = (rounds, measure) =>
    inTurns(rounds, { week: () => measure(kept("week")), year: () => measure(kept("year-copy")) });
  return {
    restart: await both(3, cleanRestart),
    at: await both(1, lastWeek),
    crash: await both(1, crashes),
  };
}

// One person's past after 30 days, as the median of five people, and the index's bytes a person-day.
async function personalPast(size) {
  const [data, days] = [fresh("history"), sized(30, 3)];
  const server = await serve(data);
  await server.create("town", await town(size));
  for (let day = 0; day < days; day++) await server.advance("town", DAY);
  const { people } = await server.ask("GET", "/town/people?limit=6");
  const time = async (pathFor) => {
    const taken = [];
    for (let i = 0; i < 5; i++)
      taken.push(await stopwatch(() => server.ask("GET", pathFor(people[i].id, people[i + 1].id))));
    return median(taken);
  };
  const chronicle = await time((id) => `/town/chronicle?since=0&min=0.3&who=${id}`);
  const explain = await time((a, b) => `/town/explain?whole=false&a=${a}&b=${b}`);
  const population = (await server.ask("GET", "/town")).people;
  await server.stop();
  const bytes = await run(
    "sqlite3",
    `${data}/town.db`,
    "SELECT sum(pgsize) FROM dbstat WHERE name LIKE 'index%'",
  );
  return { chronicle, explain, bytes: Number(bytes) / population / days };
}

async function history() {
  return { small: await personalPast(300), large: await personalPast(3000) };
}

// The bytes that a person-day adds to the file of 40 people, once the index's window has filled.
async function growth() {
  const [data, people, from, to] = [fresh("growth"), 40, sized(200, 2), sized(2000, 20)];
  const sizeAfter = async (work) => {
    const server = await serve(data);
    await work(server);
    await server.stop();
    return statSync(`${data}/town.db`).size;
  };
  const early = await sizeAfter(async (server) => {
    await server.create("town", await town(people));
    await server.advance("town", from * DAY);
  });
  const late = await sizeAfter(async (server) => {
    for (let day = from; day < to; day += from) await server.advance("town", from * DAY);
  });
  return { bytes: (late - early) / people / (to - from) };
}

export const counted = { year, growth };
export const timed = { past, history };
