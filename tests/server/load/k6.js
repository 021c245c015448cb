// A load test for k6: pollers, writers and long-poll followers on a scratch world, which it removes.
// See docs/operations/load-testing.md for its variables.
import { check, fail, sleep } from "k6";
import http from "k6/http";
import { Counter, Trend } from "k6/metrics";

const SERVER = __ENV.KITH_URL || "http://127.0.0.1:8080";
const SECONDS = Number(__ENV.DURATION || 10);
const RATE = Number(__ENV.RATE || 200);
const MAX_P99 = Number(__ENV.MAX_P99 || 100);
const definition = open(__ENV.WORLD || "../../server/worlds/town.json");

const delay = new Trend("input_to_event", true);
const disorder = new Counter("gaps_and_repeats");

const atFixedRate = (exec) => ({
  exec,
  executor: "constant-arrival-rate",
  rate: RATE,
  duration: `${SECONDS}s`,
  preAllocatedVUs: Number(__ENV.CLIENTS || 32),
});

export const options = {
  scenarios: {
    polls: atFixedRate("poll"),
    inputs: atFixedRate("write"),
    followers: {
      exec: "follow",
      executor: "constant-vus",
      vus: Number(__ENV.FOLLOWERS || 4),
      duration: `${SECONDS}s`,
    },
  },
  summaryTrendStats: ["med", "p(99)", "max"],
  thresholds: {
    checks: ["rate==1"],
    // k6 drops a request that finds no client free, which would hide a stall.
    dropped_iterations: ["count==0"],
    gaps_and_repeats: ["count==0"],
    "http_req_duration{scenario:polls}": [`p(99)<=${MAX_P99}`],
    "http_req_duration{scenario:inputs}": [`p(99)<=${MAX_P99}`],
  },
};

// `name` stands for the URL in k6's metrics, which would otherwise have a series for each cursor.
function send(name, method, url, body, headers = {}) {
  const token = __ENV.KITH_TOKEN ? { Authorization: `Bearer ${__ENV.KITH_TOKEN}` } : {};
  return http.request(method, url, body, { headers: { ...token, ...headers }, tags: { name } });
}

export function setup() {
  const world = `${SERVER}/v1/worlds/k6-${Math.random().toString(36).slice(2)}`;
  const created = send("create", "PUT", world, definition);
  if (created.status !== 201) fail(`cannot create the world: ${created.body || created.error}`);
  const speed = Number(__ENV.SPEED || 10);
  const started = send("clock", "PUT", `${world}/clock`, JSON.stringify({ speed }));
  check(started, { "the clock starts": ({ status }) => status === 200 });
  return { world, first: created.json("cursor") };
}

export function teardown({ world }) {
  check(send("remove", "DELETE", world), {
    "the world is removed": ({ status }) => status === 204,
  });
}

// Each client has its own copy of these.
let etag, cursor;

export function poll({ world }) {
  const known = etag ? { "If-None-Match": etag } : {};
  const answer = send("exchanges", "GET", `${world}/exchanges`, null, known);
  check(answer, { "a poll is answered": ({ status }) => status === 200 || status === 304 });
  etag = answer.headers.Etag;
}

export function write({ world }) {
  const note = JSON.stringify({ kind: "k6", data: { sent: Date.now() } });
  const answer = send("log", "POST", `${world}/inputs/log`, note, {
    "Idempotency-Key": `${__VU}-${__ITER}`,
  });
  check(answer, { "an input is acknowledged": ({ status }) => status === 200 });
}

export function follow({ world, first }) {
  cursor ??= first;
  const answer = send("events", "GET", `${world}/events?after=${cursor}&wait=1`);
  if (!check(answer, { "a follower is answered": ({ status }) => status === 200 })) return sleep(1);
  const { events, next } = answer.json();
  for (const { seq, data } of events) {
    disorder.add(seq !== cursor + 1);
    cursor = seq;
    if (data.kind === "k6") delay.add(Date.now() - data.data.sent);
  }
  disorder.add(next !== cursor);
}
