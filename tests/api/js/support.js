// The built package, the native program, and a folder and a static host that end with a test.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";

export const BUILD = process.env.KITH_BUILD;
export const { open, Kith, Problem } = await import(pathToFileURL(join(BUILD, "npm/index.js")));

export const native = (...args) =>
  execFileSync(process.env.KITH, args.map(String), { encoding: "utf8", maxBuffer: 1 << 28 });

export function scratch(test) {
  const folder = mkdtempSync(join(tmpdir(), "kith-npm-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

// Gives the base URL.
export async function host(test, folder) {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    try {
      const body = readFileSync(join(folder, path));
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  test.after(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
