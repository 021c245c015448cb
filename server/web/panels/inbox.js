// The player's conversations, kept for reading later, and the notice that someone has spoken to them.
import { h, redraw } from "../dom.js";

/** @typedef {import("../app.js").App} App */

const KEPT = 20;

export const inbox = {
  /** Exchanges with their transcripts, by id, oldest first. @type {Map<string, any>} */
  exchanges: new Map(),
  /** The one that the Play tab is asked to show. @type {string | null} */
  shown: null,
};

/** @param {App} app */
const readKey = (app) => `read:${app.summary.uid}:${app.player}`;

/** @param {App} app @returns {string[]} */
const readIds = (app) => JSON.parse(sessionStorage.getItem(readKey(app)) ?? "[]");

/** @param {App} app @param {any} exchange */
export const isUnread = (app, { id, who }) => who[0] !== app.player && !readIds(app).includes(id);

/** @param {App} app @param {string} id */
export function markRead(app, id) {
  const ids = [...new Set([...readIds(app), id])].slice(-2 * KEPT);
  sessionStorage.setItem(readKey(app), JSON.stringify(ids));
}

/** The player as the scene has them, if it does. @param {App} app */
export const playerIn = ({ scene, player }) =>
  [...scene.people, ...scene.offMap].find(({ id }) => id === player);

/** @param {App} app */
async function collect(app) {
  const { exchanges } = inbox;
  const you = playerIn(app);
  if (!you) return;
  const ended = (await app.look("bree.history", { a: you.id })).slice(-KEPT);
  const ids = [...exchanges.keys(), ...ended.map((/** @type {any} */ { id }) => id), you.exchange];
  for (const id of new Set(ids)) {
    if (!id || exchanges.get(id)?.end !== undefined) continue;
    const exchange = await app.readIfThere(`exchanges/${id}`);
    if (exchange) exchanges.set(id, exchange);
    else if (exchanges.has(id)) exchanges.get(id).end = app.scene.t;
  }
  for (const id of [...exchanges.keys()].slice(0, -KEPT)) exchanges.delete(id);
}

/** Mount it before the tabs, which read the inbox. @param {App} app @param {HTMLElement} parent */
export function mountInbox(app, parent) {
  const notice = parent.appendChild(h("div", { class: "spoken-to", role: "status" }));
  let subject = "";
  app.addEventListener("closed", () => redraw(notice, null, () => null));
  app.refreshers.push(async () => {
    const wanted = JSON.stringify([app.summary.uid, app.player, app.at]);
    if (wanted !== subject) Object.assign(inbox, { exchanges: new Map(), shown: null });
    subject = wanted;
    if (app.role !== "viewer") await collect(app);
    const isInView = (/** @type {any} */ { id, end }) =>
      app.panel === "play" && (id === inbox.shown || end === undefined);
    const latest = [...inbox.exchanges.values()].findLast(
      (one) => isUnread(app, one) && !isInView(one),
    );
    const onclick = () => {
      inbox.shown = latest.id;
      app.openPanel("play");
    };
    redraw(
      notice,
      latest?.id ?? null,
      () =>
        latest &&
        h("button", { class: "primary", onclick }, `${app.nameOf(latest.who[0])} spoke to you`),
    );
  });
}
