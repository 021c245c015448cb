// The world and region menus, the clock, and whatever is wrong.
import { h, offer, redraw } from "./dom.js";
import { momentText } from "./words.js";

const SPEEDS = [1, 5, 20, 60, 240];
const STEP_MINUTES = 10;
const REFUSAL_MS = 6000;
/** @type {Record<string, string>} */
const PHASE_SIGNS = { dawn: "🌅", day: "☀️", dusk: "🌇", night: "🌙" };

/** @param {import("./app.js").App} app @param {HTMLElement} header @param {HTMLElement} notice */
export function mountToolbar(app, header, notice) {
  const worlds = h("select", {
    "aria-label": "World",
    onchange: () => app.openWorld(worlds.value),
  });
  const regions = h("select", {
    "aria-label": "Region",
    onchange: () => app.choose({ region: regions.value }),
  });
  const clock = h("time", { class: "clock" });
  /** @param {number} speed */
  const setSpeed = (speed) => app.attempt(() => app.world.setSpeed(speed));
  const toggle = () => setSpeed(app.summary?.speed ? 0 : Number(speeds.value));
  const step = () => app.attempt(() => app.world.send("advance", { minutes: STEP_MINUTES }));
  const pause = h("button", { class: "primary", title: "Key: P", onclick: toggle });
  const speeds = h("select", {
    "aria-label": "Speed",
    onchange: () => setSpeed(Number(speeds.value)),
  });
  const stepper = h("button", { title: `${STEP_MINUTES} minutes. Key: N`, onclick: step }, "Step");
  const back = h(
    "button",
    { class: "past", hidden: true, onclick: () => app.choose({ at: null }) },
    "This is the past. Return to the present",
  );
  const pace = h("div", { class: "pace" }, pause, speeds, stepper);
  const signOut = () => {
    app.useToken("");
    location.reload();
  };
  const leave = h("button", { hidden: true, onclick: signOut }, "Sign out");
  header.append(h("div", { class: "where" }, worlds, regions), clock, pace, leave);
  notice.after(back);

  addEventListener("keydown", (event) => {
    if (
      app.role !== "admin" ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      /** @type {Element} */ (event.target).closest?.("input, select, textarea")
    )
      return;
    if (event.key === "p") toggle();
    if (event.key === "n") step();
  });

  app.addEventListener("status", () => {
    const { summary, scene, map } = app;
    offer(
      worlds,
      app.worlds.map((one) => [one.name, one.name]),
      app.world.name,
    );
    offer(
      regions,
      (map?.regions ?? []).map((/** @type {any} */ one) => [one.id, one.name ?? one.id]),
      map?.region,
    );
    regions.hidden = regions.length < 2 || app.role === "player";
    pace.hidden = app.role !== "admin";
    leave.hidden = !app.kith.token || app.trouble?.status === 401;
    const offered = [...new Set([...SPEEDS, summary?.speed || 1])].sort((a, b) => a - b);
    offer(
      speeds,
      offered.map((speed) => [String(speed), `${speed} min/s`]),
      summary?.speed ? String(summary.speed) : undefined,
    );
    back.hidden = app.at === null;
    pause.textContent = summary?.speed ? "Pause" : "Run";
    const stopped = pace.hidden && !summary?.speed ? ", paused" : "";
    clock.textContent = scene
      ? `${PHASE_SIGNS[scene.time.phase]} ${momentText(scene.t)}${stopped}`
      : "";
  });
  mountNotice(app, notice);
}

/** @param {import("./app.js").App} app */
function tokenForm(app) {
  const token = h("input", {
    type: "password",
    autocomplete: "off",
    required: true,
    pattern: "[ -~]+",
    "aria-label": "Token",
  });
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    app.useToken(token.value.trim());
  };
  const plea = app.kith.token ? "That token was not accepted." : "This server asks for a token.";
  return h("form", { onsubmit: submit }, plea, token, h("button", { class: "primary" }, "Enter"));
}

/** @param {import("./app.js").App} app @param {HTMLElement} notice */
function mountNotice(app, notice) {
  let refusal = "";
  let timer = 0;
  const draw = () =>
    redraw(notice, [app.trouble?.message, app.kith.token, refusal, app.summary?.behind], () => {
      if (app.trouble?.status === 401) return tokenForm(app);
      if (app.trouble?.status === 0)
        return "The server is away. The page will pick up when it is back.";
      if (refusal) return `Refused: ${refusal}`;
      return (
        app.trouble?.message ?? (app.summary?.behind && "The world cannot keep up with this speed.")
      );
    });
  app.addEventListener("status", draw);
  app.addEventListener("refused", (event) => {
    refusal = /** @type {CustomEvent} */ (event).detail;
    clearTimeout(timer);
    timer = setTimeout(() => (refusal = ""), REFUSAL_MS);
    draw();
  });
}
