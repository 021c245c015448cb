// How much the server gets done, against nginx, bare SQLite and itself.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY, inTurns, probe, run, sized, start, stopwatch, town, withServer } from "./tools.js";

const SECONDS = sized(3, 1);

// Requests a second, all of which must succeed.
async function wrk(url, connections, ...options) {
  const report = await run("wrk", "-t1", `-c${connections}`, `-d${SECONDS}`, ...options, url);
  if (/Non-2xx|Socket errors/.test(report))
    throw new Error(`some requests to ${url} failed:\n${report}`);
  return Number(report.match(/Requests\/sec:\s*(\S+)/)[1]);
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

// One process, as kith has one loop, with no log and its files kept open.
async function startNginx(folder) {
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path temporary;`,
  );
  mkdirSync(join(folder, "files"));
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
     http { access_log off; keepalive_requests 100000000; open_file_cache max=16; ${temporary.join(" ")}
            default_type application/json; server { listen 127.0.0.1:${port} backlog=4096; root files; } }`,
  );
  const child = start("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  await Promise.race([child.ended, sleep(500)]);
  return { child, url: `http://127.0.0.1:${port}` };
}

// A town of 1,000 runs at the default speed, from noon of its second day. Before each of nginx's
// turns it is given what kith serves then.
const polling = () =>
  withServer(async (server, data) => {
    const view = "/v1/worlds/town/exchanges";
    await server.create("town", await town(1000));
    await server.advance("town", DAY + 300);
    const nginx = await startNginx(data);
    const sizes = [];
    const rates = {};
    const clock = (speed) => server.ask("PUT", "/town/clock", { speed });
    for (const connections of [64, 256, 1000])
      rates[connections] = await inTurns(3, {
        async kith() {
          await clock(1);
          return wrk(server.url + view, connections).finally(() => clock(0));
        },
        async nginx() {
          const body = await server.send("GET", view);
          writeFileSync(join(data, "files", String(sizes.push(body.length))), body);
          return wrk(`${nginx.url}/${sizes.length}`, connections);
        },
      });
    nginx.child.kill();
    await nginx.child.ended;
    return { rates, sizes };
  });

const PLAIN = `wrk.method = "POST"; wrk.body = '{"kind":"note"}'`;
const KEYED = `${PLAIN}
  local n, run = 0, os.time()
  function request() n = n + 1; return wrk.format(nil, nil, {["Idempotency-Key"] = run .. "-" .. n}) end`;

const inputs = () =>
  withServer(async (server, data) => {
    await server.create("town", await town(1000));
    await server.ask("PUT", "/town/clock", { speed: 1 });
    const post = (script) => {
      writeFileSync(join(data, "post.lua"), script);
      return wrk(`${server.url}/v1/worlds/town/inputs/log`, 64, "-s", join(data, "post.lua"));
    };
    return inTurns(3, {
      kith: () => post(PLAIN),
      keyed: () => post(KEYED),
      sqlite: async () => Number(await probe("commit", join(data, "bare.sqlite"), SECONDS)),
    });
  });

// Days a second. Every turn has new worlds, so that each does the same work.
async function worlds() {
  const [file, days] = [await town(1000), 30];
  const advance = (names) =>
    withServer(async (server) => {
      for (const name of names) await server.create(name, file);
      return (
        (names.length * days) /
        (await stopwatch(() => Promise.all(names.map((name) => server.advance(name, days * DAY)))))
      );
    });
  return inTurns(7, { one: () => advance(["a"]), two: () => advance(["a", "b"]) });
}

export const timed = { polling, inputs, worlds };
