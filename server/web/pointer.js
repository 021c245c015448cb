// Keeps the page still under the pointer, so that a click lands once, on what it was meant for.

const CONTROLS = "button, summary, a, select, [role=button], [role=option]";
/** For this long after it moves over a control, the pointer counts as aiming at it. */
const AIM_MS = 1000;
/** Nobody reacts faster than this, so an earlier click was meant for what was there before. */
const REACTION_MS = 400;

/** @param {EventTarget | null} target */
const controlOf = (target) => (target instanceof Element ? target.closest(CONTROLS) : null);

/** @type {Element | null} */ let aimed = null;
/** @type {Element | null} */ let pressed = null;
/** Where a mouse is. @type {{x: number, y: number} | null} */ let spot = null;
let slidAt = -Infinity;
let aimTimer = 0;
/** The changes that wait for the pointer. @type {Map<Element, () => void>} */
const waiting = new Map();

function release() {
  aimed = null;
  const changes = [...waiting];
  waiting.clear();
  for (const [element, change] of changes) whenStill(element, change);
}

/** Whether a change of `element` could replace or push what is being pressed or aimed at. @param {Element} element */
function isInTheWay(element) {
  if (element.matches("select") || !element.hasChildNodes()) return false;
  if (element.contains(pressed) || element.contains(aimed)) return true;
  const control = controlOf(pressed) ?? aimed;
  if (!control || !element.closest("[role=tabpanel]")?.contains(control)) return false;
  return element.getBoundingClientRect().bottom <= control.getBoundingClientRect().top;
}

function labelUnderMouse() {
  const control = spot && controlOf(document.elementFromPoint(spot.x, spot.y));
  return control && (control.getAttribute("data-key") ?? control.textContent);
}

/**
 * Changes an element now, or once the pointer is out of the way. A later change of the same element
 * takes the place of one that waits.
 * @param {Element} element @param {() => void} change
 */
export function whenStill(element, change) {
  if (isInTheWay(element)) return void waiting.set(element, change);
  waiting.delete(element);
  const before = labelUnderMouse();
  change();
  if (labelUnderMouse() !== before) slidAt = performance.now();
}

/** Drops the change of an element that waits. @param {Element} element */
export const forgetChange = (element) => waiting.delete(element);

addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse") return;
  spot = { x: event.clientX, y: event.clientY };
  slidAt = -Infinity;
  aimed = controlOf(event.target);
  clearTimeout(aimTimer);
  aimTimer = setTimeout(release, aimed ? AIM_MS : 0);
});
addEventListener("pointerdown", ({ target }) => (pressed = /** @type {Element} */ (target)));
for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"])
  addEventListener(type, () =>
    setTimeout(() => {
      pressed = null;
      release();
    }),
  );

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** A control that is meant to be pressed again and again has `data-repeats`. @param {Event} event */
const actsOnce = ({ target }) => controlOf(target)?.matches(":not([data-repeats])");

/** @type {Event | undefined} */ let latest;

/** The control whose click is being handled, if any is. */
export const clickedControl = () => (latest?.eventPhase ? controlOf(latest.target) : null);

/** Ignores a double click's second half, and a click on what has only just slid there. @param {MouseEvent} event */
function guard(event) {
  latest = event;
  const unmeant = event.detail > 1 || (event.detail && performance.now() < slidAt + REACTION_MS);
  if (unmeant && actsOnce(event)) swallow(event);
}
addEventListener("mousedown", guard, true);
addEventListener("click", guard, true);
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && swallow(event),
  true,
);
