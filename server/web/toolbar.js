// The world and region menus, the clock, and whatever is wrong.
import { act, actionButton } from "./act.js";
import { addressOf } from "./address.js";
import { h, offer, redraw } from "./dom.js";
import { momentText, sentence } from "./words.js";

const SPEEDS = [1, 5, 20, 60, 240];
const STEP_MINUTES = 10;
const WORLDS_OFFERED = 8;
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
  async function toggle() {
    const speed = app.summary?.speed ? 0 : Number(speeds.value);
    if (speed) await app.leavePast();
    await app.world.setSpeed(speed);
  }
  const step = () => app.send("advance", { minutes: STEP_MINUTES });
  const pause = actionButton(app, toggle, { class: "primary", title: "Key: P" }, "Run");
  // While the clock is paused, the menu only says how fast Run will go.
  const speeds = h("select", {
    "aria-label": "Speed",
    onchange() {
      const speed = Number(speeds.value);
      if (app.summary?.speed) act(app, () => app.world.setSpeed(speed));
    },
  });
  const stepper = actionButton(app, step, { title: `${STEP_MINUTES} minutes. Key: N` }, "Step");
  const back = h(
    "button",
    { class: "past", hidden: true, onclick: () => app.choose({ at: null }) },
    "This is the past. Return to the present",
  );
  const pace = h("div", { class: "pace" }, pause, speeds, stepper);
  const signOut = () => {
    app.useToken("");
    location.assign(location.pathname);
  };
  const leave = h("button", { hidden: true, onclick: signOut }, "Sign out");
  header.append(h("div", { class: "where" }, worlds, regions), clock, pace, leave);
  notice.after(back);

  addEventListener("keydown", (event) => {
    if (
      pace.hidden ||
      event.repeat ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      /** @type {Element} */ (event.target).closest?.("input, select, textarea, dialog")
    )
      return;
    if (event.key === "p") pause.click();
    if (event.key === "n") stepper.click();
  });

  app.addEventListener("status", () => {
    const { summary, scene, map } = app;
    offer(
      worlds,
      app.worlds.map((one) => [one.name, one.name]),
      app.world.name,
    );
    worlds.hidden = !summary;
    offer(
      regions,
      (map?.regions ?? []).map((/** @type {any} */ one) => [one.id, one.name ?? one.id]),
      map?.region,
    );
    regions.hidden = regions.length < 2 || app.role === "player" || app.isVeiled;
    pace.hidden = app.role !== "admin" || !summary;
    leave.hidden = !app.kith.token || app.trouble?.status === 401;
    const offered = [...new Set([...SPEEDS, summary?.speed || 1])].sort((a, b) => a - b);
    offer(
      speeds,
      offered.map((speed) => [String(speed), `${speed} min/s`]),
      summary?.speed ? String(summary.speed) : undefined,
    );
    back.hidden = app.at === null || !summary;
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

/** @param {import("./app.js").App} app */
function noticeView(app) {
  const { trouble, message, summary, worlds } = app;
  if (trouble?.status === 401) return tokenForm(app);
  if (trouble && [0, 504].includes(trouble.status))
    return `${sentence(trouble.message)} The page will pick up when it is back.`;
  if (message) return [message, h("button", { onclick: () => app.tell("") }, "Dismiss")];
  if (!trouble) return summary?.behind && "The world cannot keep up with this speed.";
  /** @param {{name: string}} world */
  const link = ({ name }) => h("a", { href: addressOf({ worldName: name }) }, `Open ${name}`);
  // An address may name a region or a moment that the world does not have.
  const waysOut = !summary ? worlds.slice(0, WORLDS_OFFERED) : app.scene ? [] : [summary];
  return [sentence(trouble.document.detail), waysOut.map(link)];
}

/** @param {import("./app.js").App} app @param {HTMLElement} notice */
function mountNotice(app, notice) {
  app.addEventListener("status", () => {
    const { trouble, kith, message, summary } = app;
    document.body.classList.toggle("closed", !summary);
    redraw(notice, [trouble?.message, kith.token, message, summary?.behind], () => noticeView(app));
  });
}
