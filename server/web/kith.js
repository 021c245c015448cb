// A small client for kith's HTTP API. It needs only `fetch`, so it works in a page and in Node.
//
//   const town = new Kith("http://127.0.0.1:8080").world("town");
//   const { body, cursor } = await town.view("exchanges");
//   for await (const event of town.follow({ after: cursor, type: "bree:*" })) console.log(event);

/** @typedef {Record<string, unknown>} Query */
/** @typedef {{seq: number, t: number, type: string, who: string[], data: any}} KithEvent */

const RETRY_MS = 1000;
const INPUT_TRIES = 5;

/** A refusal, with its problem document. `status` is 0 if the server could not be reached. */
export class Problem extends Error {
  /** @param {{status: number, detail: string, pointer?: string}} problem */
  constructor(problem) {
    const { status, detail, pointer } = problem;
    super(pointer ? `${pointer.slice(1)}: ${detail}` : detail);
    this.status = status;
    this.pointer = pointer;
    this.document = problem;
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A list or an object is written as JSON, and null is left out. @param {Query} query */
export const queryTexts = (query) =>
  Object.fromEntries(
    Object.entries(query)
      .filter(([, value]) => value !== null && value !== undefined)
      .map(([name, value]) => [
        name,
        typeof value === "object" ? JSON.stringify(value) : String(value),
      ]),
  );

/** @param {Response} response */
const cursorOf = (response) => Number(response.headers.get("Kith-Cursor"));

export class Kith {
  /** Whether its worlds can show past moments, and be forked. Local ones cannot. */
  keepsPast = true;

  /** @param {string} base @param {string} [token] */
  constructor(base, token = "") {
    this.base = base.replace(/\/$/, "");
    this.token = token;
  }

  /** @param {string} path @param {Query} query */
  url(path, query) {
    const url = new URL(this.base + path);
    for (const [name, text] of Object.entries(queryTexts(query))) url.searchParams.set(name, text);
    return url;
  }

  /**
   * One request.
   * @param {string} method @param {string} path
   * @param {{query?: Query, body?: unknown, key?: string, signal?: AbortSignal, blob?: boolean}} [options]
   *   A `body` is sent as JSON, unless it is a Blob. With `blob`, the answer is left as a Blob.
   * @returns {Promise<{body: any, cursor: number}>}
   */
  async request(method, path, { query = {}, body, key, signal, blob } = {}) {
    const url = this.url(path, query);
    const headers = {
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
      ...(key && { "Idempotency-Key": key }),
    };
    let response, text;
    try {
      const sent = body instanceof Blob ? body : JSON.stringify(body);
      response = await fetch(url, { method, headers, body: sent, signal });
      if (blob && response.ok) return { body: await response.blob(), cursor: cursorOf(response) };
      text = await response.text();
    } catch {
      throw new Problem({ status: 0, detail: "the server is away" });
    }
    const answer = /[/+]json\b/.test(response.headers.get("Content-Type") ?? "")
      ? JSON.parse(text)
      : text;
    if (!response.ok)
      throw new Problem({ detail: response.statusText, ...answer, status: response.status });
    return { body: answer, cursor: cursorOf(response) };
  }

  /** @param {string} name */
  world(name) {
    return new World(this, name);
  }
}

export class World {
  /** @param {Kith} kith @param {string} name */
  constructor(kith, name) {
    this.kith = kith;
    this.name = name;
    this.path = `/v1/worlds/${encodeURIComponent(name)}`;
  }

  /**
   * A view, with the last event that it includes. "" is the summary.
   * @param {string} path @param {Query} [query]
   */
  view(path, query) {
    return this.kith.request("GET", path ? `${this.path}/${path}` : this.path, { query });
  }

  /**
   * A POST that is applied once, however often it has to be sent.
   * @param {string} path @param {unknown} body
   */
  async send(path, body) {
    const key = `${Date.now()}-${Math.random()}`;
    for (let tries = 1; ; tries++) {
      try {
        return (await this.kith.request("POST", `${this.path}/${path}`, { body, key })).body;
      } catch (error) {
        if (!(error instanceof Problem && error.passing) || tries === INPUT_TRIES) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  /** Gives the input's result. @param {string} method @param {unknown} args */
  async input(method, args) {
    return (await this.send(`inputs/${encodeURIComponent(method)}`, args)).result;
  }

  /** Game minutes a second; 0 pauses. @param {number} speed */
  async setSpeed(speed) {
    return (await this.kith.request("PUT", `${this.path}/clock`, { body: { speed } })).body;
  }

  /**
   * A URL for `new EventSource(url)`. It holds a ticket, good for five minutes, and not the token.
   * @param {{after?: number, type?: string, who?: string, since?: number, until?: number}} [filter]
   */
  async streamUrl(filter = {}) {
    const { ticket } = (await this.view("ticket")).body;
    return this.kith.url(`${this.path}/events`, { ...filter, ticket }).href;
  }

  /**
   * Each event above `after`, once and in order, until `signal` is aborted. It waits out a server
   * that is away, and goes on from where it was.
   * @param {{after?: number, type?: string, who?: string, uid?: string, signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<KithEvent>}
   */
  async *follow({ signal, ...filter } = {}) {
    const query = { ...filter, wait: filter.after === undefined ? 0 : 30 };
    while (!signal?.aborted) {
      try {
        const { body } = await this.kith.request("GET", `${this.path}/events`, { query, signal });
        Object.assign(query, { after: body.next, wait: 30 });
        yield* body.events;
      } catch (error) {
        if (!(error instanceof Problem && error.passing)) throw error;
        if (!signal?.aborted) await sleep(RETRY_MS);
      }
    }
  }
}
