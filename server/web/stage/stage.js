// The canvas: it lays out the region, draws each frame, and takes clicks and keys.
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { Camera } from "./camera.js";
import { bubblesOf, busiest, moved } from "./crowd.js";
import { BUBBLE_RISE, drawBubble, drawPerson } from "./figures.js";
import { drawLabels } from "./labels.js";
import { drawLight } from "./light.js";
import { networkOf } from "./network.js";
import { terrainOf } from "./terrain.js";

/** @typedef {{x: number, y: number}} Point */
/**
 * How a region is drawn. Lengths are in tiles.
 * @typedef {object} Ground
 * @property {{x: number, y: number, width: number, height: number}} bounds
 * @property {string} backdrop The colour of all that lies beyond.
 * @property {(context: CanvasRenderingContext2D, camera: Camera) => void} draw
 * @property {(Point & {name: string, zoom: number})[]} signs Each shows from its `zoom`.
 * @property {(person: any, t: number, nth: number, count: number) => Point | null} spotOf
 *   They are the `nth` of `count` who have one `spotKey`.
 * @property {(person: any) => string} spotKey
 * @property {(camera: Camera) => import("../kith.js").Query} inView The arguments of `scene` for what it sees.
 * @property {(point: Point) => unknown} destinationAt What `go` takes for a click there, or null.
 */

/** How far the clock may run ahead of the last scene. */
const AHEAD_SECONDS = 2;
/** A region that would be smaller than this opens on its busiest part instead. */
const OPENING_ZOOM = 14;
const FOUND_ZOOM = 30;
const NAMES_FROM_ZOOM = 44;
/** In a crowded world, those in view are read once the camera has rested this long. */
const REST_MS = 200;
const ZOOM_STEP = 1.4;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/** @param {import("../app.js").App} app @param {HTMLElement} holder */
export function mountStage(app, holder) {
  const canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": "No map" });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false })
  );
  const camera = new Camera(canvas, click);
  const elsewhere = h("p", { class: "elsewhere" });
  /** @param {string} label @param {string} sign @param {() => void} onclick */
  const control = (label, sign, onclick) =>
    h("button", { "aria-label": label, title: label, "data-repeats": true, onclick }, icon(sign));
  holder.append(
    canvas,
    elsewhere,
    h(
      "div",
      { class: "zoom" },
      control("Zoom in", "plus", () => camera.zoomBy(ZOOM_STEP)),
      control("Zoom out", "minus", () => camera.zoomBy(1 / ZOOM_STEP)),
      control("Show all", "corners", () => camera.fit()),
    ),
  );

  /** @type {Ground | null} */ let ground = null;
  /** @type {Map<string, import("./crowd.js").Figure>} */ let figures = new Map();
  /** @type {import("./crowd.js").Bubble[]} */ let bubbles = [];
  /** @type {string | undefined} */ let hovered;
  let [laidOut, opening, received, lastFrame] = ["", false, 0, 0];
  /** The region that `ground` is of. */ let shown = "";
  /** Whether the next frame would differ from the last. A world at rest costs nothing. */
  let stale = false;
  let restTimer = 0;
  app.inView = () => (ground && shown === app.map.region ? ground.inView(camera) : {});

  /** @param {Point} point */
  function personAt(point) {
    const apart = (/** @type {Point} */ one) => Math.hypot(one.x - point.x, one.y - 0.2 - point.y);
    const near = [...figures.values()].filter(
      (one) => apart(one) < Math.max(0.6, 10 / camera.zoom),
    );
    return near.sort((a, b) => apart(a) - apart(b))[0]?.person.id;
  }

  /** @param {unknown} to */
  const walk = (to) => app.attempt(() => app.input("go", { id: app.player, to }));

  /** @param {Point} point */
  function click(point) {
    const [id, to] = [personAt(point), ground?.destinationAt(point)];
    if (id) app.select(id);
    else if (app.player && to) walk(to);
  }

  canvas.addEventListener("pointermove", (event) => {
    const point = camera.pointed(event);
    const id = personAt(point);
    stale ||= id !== hovered;
    hovered = id;
    canvas.style.cursor = id ? "pointer" : app.player ? "crosshair" : "";
    canvas.title =
      bubbles.find(({ x, y }) => Math.hypot(x - point.x, y - BUBBLE_RISE - point.y) < 0.55)
        ?.message ?? "";
  });

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ZOOMS[event.key]) camera.zoomBy(ZOOMS[event.key]);
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    const player = figures.get(app.player ?? "")?.person;
    if (!player || !app.map.width || event.shiftKey) return camera.panBy(-60 * dx, -60 * dy);
    const [x, y] = player.path?.at(-1) ?? [player.x, player.y];
    const to = ground?.destinationAt({ x: x + dx, y: y + dy });
    if (to) walk(to);
  });

  app.addEventListener("closed", () => {
    [ground, figures, bubbles, laidOut] = [null, new Map(), [], ""];
    context.clearRect(0, 0, canvas.width, canvas.height);
    canvas.ariaLabel = "No map";
    elsewhere.textContent = "";
  });

  app.refreshers.push(() => {
    const { map, scene, summary } = app;
    const layout = JSON.stringify([summary.uid, { ...map, t: 0 }]);
    if (layout !== laidOut) {
      ground = map.width ? terrainOf(map) : networkOf(map);
      shown = map.region;
      camera.fit(ground.bounds);
      [figures, laidOut, opening] = [new Map(), layout, true];
    }
    received = performance.now();
    stale = true;
    canvas.ariaLabel = `${map.name ?? summary.name}: ${scene.people.length} people, ${scene.chats.length} chats`;
    const away = scene.offMap?.map((/** @type {any} */ one) => one.name) ?? [];
    elsewhere.textContent = away.length
      ? `Off the map: ${away.length > 3 ? `${away.length} people` : away.join(", ")}`
      : app.isCrowded
        ? "Only those near the middle are shown"
        : "";
  });

  /** Keeps in sight whoever was asked for, and a player who walks. */
  function aim() {
    if (opening && figures.size && camera.zoom < OPENING_ZOOM)
      camera.lookAt(busiest(figures), OPENING_ZOOM);
    opening = false;
    const sought = figures.get(app.sought ?? "");
    if (sought) {
      camera.lookAt(sought, Math.max(camera.zoom, FOUND_ZOOM));
      app.sought = null;
    }
    const player = figures.get(app.player ?? "");
    if (player?.walking && !camera.sees(player, -1)) camera.lookAt(player);
  }

  /** @param {Ground} where @param {number} t @param {number} now */
  function paint(where, t, now) {
    const seen = [...figures.values()].filter((one) => camera.sees(one)).sort((a, b) => a.y - b.y);
    /** @param {import("./crowd.js").Figure} figure */
    const marked = ({ person }) => [app.selected, app.player, hovered].includes(person.id);
    camera.begin(context, where.backdrop);
    where.draw(context, camera);
    for (const one of seen) drawPerson(context, one, now, marked(one), camera.zoom);
    for (const bubble of bubbles) if (camera.sees(bubble)) drawBubble(context, bubble, now);
    camera.end(context);
    drawLight(
      context,
      camera,
      (t % 1440) / 60,
      seen.filter((one) => !one.person.asleep),
    );
    /** @param {string} text @param {Point} at @returns {import("./labels.js").Label} */
    const tag = (text, { x, y }) => {
      const feet = camera.toScreen({ x, y: y + 0.45 });
      return { text, kind: "person", x: feet.x, y: feet.y + 9 };
    };
    drawLabels(context, [
      ...seen.filter(marked).map((one) => tag(one.person.name, one)),
      ...where.signs
        .filter((sign) => camera.zoom >= sign.zoom && camera.sees(sign))
        .map(
          (sign) =>
            /** @type {const} */ ({ text: sign.name, kind: "place", ...camera.toScreen(sign) }),
        ),
      ...(camera.zoom >= NAMES_FROM_ZOOM ? seen : []).map((one) =>
        tag(one.person.name.split(" ")[0], one),
      ),
    ]);
  }

  /** @param {number} now */
  function frame(now) {
    requestAnimationFrame(frame);
    const seconds = (now - lastFrame) / 1000;
    lastFrame = now;
    if (!ground || !app.scene || !canvas.clientWidth) return;
    const panned = camera.changed();
    if (!panned && !stale) return;
    if (panned && app.isCrowded) {
      clearTimeout(restTimer);
      restTimer = setTimeout(() => app.choose(), REST_MS);
    }
    const speed = app.at === null ? app.summary.speed : 0;
    const t = app.scene.t + speed * Math.min(Math.max(0, now - received) / 1000, AHEAD_SECONDS);
    figures = moved(figures, seconds, ground, app.scene.people, t);
    bubbles = bubblesOf(figures, app.scene.chats);
    aim();
    paint(ground, t, now);
    stale =
      (speed > 0 && now < received + 1000 * AHEAD_SECONDS) ||
      [...figures.values()].some((one) => one.walking);
  }
  requestAnimationFrame(frame);
}
