// The canvas: it lays out the region, moves the people between polls, and takes clicks and keys.
import { h } from "../dom.js";
import { Camera } from "./camera.js";
import { drawBubble, drawLabel, drawPerson } from "./figures.js";
import { drawLight } from "./light.js";
import { networkOf } from "./network.js";
import { terrainOf } from "./terrain.js";

/** @typedef {{x: number, y: number}} Point */
/**
 * How a region is drawn. Lengths are in tiles.
 * @typedef {object} Ground
 * @property {{x: number, y: number, width: number, height: number}} bounds
 * @property {(context: CanvasRenderingContext2D) => void} draw
 * @property {(Point & {name: string, id: string, room: number})[]} signs `room` is the width that each may take.
 * @property {(person: any, t: number, nth: number) => Point | null} spotOf `nth` counts those at one spot.
 * @property {(person: any) => string} spotKey
 * @property {(point: Point) => unknown} destinationAt What `go` takes for a click there, or null.
 */

/** How far the clock may run ahead of the last scene. */
const AHEAD_SECONDS = 2;
const NAMES_FROM_ZOOM = 34;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {import("../app.js").App} app @param {HTMLElement} holder */
export function mountStage(app, holder) {
  const canvas = h("canvas", { tabindex: 0, role: "img" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const camera = new Camera(canvas, click);
  const control = (
    /** @type {string} */ label,
    /** @type {string} */ sign,
    /** @type {() => void} */ onclick,
  ) => h("button", { "aria-label": label, title: label, onclick }, sign);
  holder.append(
    canvas,
    h(
      "div",
      { class: "zoom" },
      control("Zoom in", "+", () => camera.zoomBy(1.4)),
      control("Zoom out", "−", () => camera.zoomBy(1 / 1.4)),
      control("Show all", "⤢", () => camera.fit()),
    ),
  );

  /** @type {Ground | null} */ let ground = null;
  /** Where each person is drawn. @type {Map<string, Point & {person: any, walking: boolean}>} */
  let figures = new Map();
  let [laidOut, received, lastFrame, restless] = ["", 0, 0, 0];

  /** @param {Point} point */
  function click(point) {
    const apart = (/** @type {Point} */ one) => Math.hypot(one.x - point.x, one.y - 0.2 - point.y);
    const [nearest] = [...figures.values()].sort((a, b) => apart(a) - apart(b));
    const to = ground?.destinationAt(point);
    if (nearest && apart(nearest) < Math.max(0.55, 8 / camera.zoom)) app.select(nearest.person.id);
    else if (app.player && to) app.attempt(() => app.input("go", { id: app.player, to }));
  }

  canvas.addEventListener("keydown", (event) => {
    const [dx, dy] = ARROWS[event.key] ?? [0, 0];
    const player = figures.get(app.player ?? "");
    const to =
      player &&
      app.map.width &&
      !event.shiftKey &&
      ground?.destinationAt({ x: player.x + dx, y: player.y + dy });
    if (event.key === "+" || event.key === "-") camera.zoomBy(event.key === "+" ? 1.4 : 1 / 1.4);
    if (!dx && !dy) return;
    event.preventDefault();
    if (to) app.attempt(() => app.input("go", { id: app.player, to }));
    else camera.panBy(-60 * dx, -60 * dy);
  });

  app.refreshers.push(() => {
    const { map, scene, summary } = app;
    const layout = JSON.stringify([summary.uid, { ...map, t: 0 }]);
    if (layout !== laidOut) {
      ground = map.width ? terrainOf(map) : networkOf(map);
      camera.fit(ground.bounds);
      figures = new Map();
      laidOut = layout;
    }
    received = performance.now();
    restless = received + 1500;
    canvas.ariaLabel = `${map.name ?? summary.name}: ${scene.people.length} people, ${scene.chats.length} chats`;
  });

  /** @param {Ground} where @param {number} t @param {number} seconds Since the last frame. */
  function move(where, t, seconds) {
    const crowds = new Map();
    const ease = 1 - Math.exp(-12 * seconds);
    const moved = new Map();
    for (const person of app.scene.people) {
      const key = where.spotKey(person);
      crowds.set(key, (crowds.get(key) ?? -1) + 1);
      const spot = where.spotOf(person, t, crowds.get(key));
      const from = figures.get(person.id) ?? spot;
      if (!spot || !from) continue;
      const walking = Math.hypot(spot.x - from.x, spot.y - from.y) > 0.02;
      moved.set(person.id, {
        person,
        walking,
        x: from.x + (spot.x - from.x) * ease,
        y: from.y + (spot.y - from.y) * ease,
      });
    }
    figures = moved;
  }

  /** Over the middle of each pair or group that is talking. @returns {Point[]} */
  function bubbles() {
    /** @type {Map<string, Point[]>} */
    const groups = new Map();
    for (const one of figures.values())
      if (one.person.exchange)
        groups.set(one.person.exchange, [...(groups.get(one.person.exchange) ?? []), one]);
    const middle = (/** @type {Point[]} */ all, /** @type {"x" | "y"} */ axis) =>
      all.reduce((sum, one) => sum + one[axis], 0) / all.length;
    const chats = app.scene.chats.filter((/** @type {any} */ chat) => chat.x !== null);
    return [
      ...[...groups.values()].map((all) => ({ x: middle(all, "x"), y: middle(all, "y") })),
      ...chats.map((/** @type {Point} */ chat) => ({ x: chat.x + 0.5, y: chat.y + 0.5 })),
    ];
  }

  /** @param {Ground} where @param {number} t @param {number} now */
  function paint(where, t, now) {
    camera.begin(context);
    where.draw(context);
    const seen = [...figures.values()].filter((one) => camera.sees(one)).sort((a, b) => a.y - b.y);
    const marked = (/** @type {any} */ person) =>
      person.id === app.selected || person.id === app.player;
    for (const one of seen) drawPerson(context, one, now, marked(one.person), camera.zoom);
    for (const bubble of bubbles()) drawBubble(context, bubble, now);
    drawLight(
      context,
      where.bounds,
      (t % 1440) / 60,
      seen.filter((one) => !one.person.asleep),
    );
    camera.end(context);
    for (const sign of where.signs)
      if (camera.sees(sign))
        drawLabel(context, sign.name, camera.toScreen(sign), "place", sign.room * camera.zoom);
    for (const { person, x, y } of seen)
      if (marked(person) || camera.zoom > NAMES_FROM_ZOOM)
        drawLabel(
          context,
          marked(person) ? person.name : person.name.split(" ")[0],
          camera.toScreen({ x, y: y + 0.62 }),
          "person",
          400,
        );
  }

  /** @param {number} now */
  function frame(now) {
    requestAnimationFrame(frame);
    const seconds = (now - lastFrame) / 1000;
    lastFrame = now;
    if (!ground || !app.scene || !canvas.clientWidth || (!camera.changed() && now > restless))
      return;
    const speed = app.at === null ? app.summary.speed : 0;
    const t = app.scene.t + speed * Math.min(Math.max(0, now - received) / 1000, AHEAD_SECONDS);
    move(ground, t, seconds);
    paint(ground, t, now);
  }
  requestAnimationFrame(frame);
}
