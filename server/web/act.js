// The one way to act. Whatever the visitor asks for goes through `act`, most often by way of
// `actionButton` or `form`. So it is sent once, it asks first if it cannot be undone, and a refusal
// stays in view. `App.send` keeps it from changing the present while the past is shown, and
// pointer.js deals with double clicks.
import { h } from "./dom.js";
import { Problem } from "./kith.js";
import { clickedControl } from "./pointer.js";
import { sentence } from "./words.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("./dom.js").Child} Child */
/** What is about to happen, and the label of the button that agrees. @typedef {{text: string, yes: string}} Question */

/** Thrown when the visitor says no. `act` then ends the deed without a word. */
class Declined extends Error {}

/** Asks, and goes on only if the visitor agrees. Call it inside a deed. @param {Question} question */
export async function confirmed({ text, yes }) {
  const dialog = h(
    "dialog",
    { "aria-label": yes },
    h(
      "form",
      { method: "dialog" },
      h("p", {}, text),
      h("button", { autofocus: true }, "Cancel"),
      h("button", { class: "primary", value: "yes" }, yes),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  if (!dialog.returnValue) throw new Declined();
}

/** A form's control for an input's argument is the one with its `name`. @param {Element} form @param {string} name */
const fieldOf = (form, name) =>
  /** @type {HTMLElement | null} */ (form.querySelector(`[name="${CSS.escape(name)}"]`));

/** @param {HTMLElement | null} field */
const labelOf = (field) =>
  field?.closest(".field")?.firstElementChild?.textContent ?? field?.ariaLabel;

let refusals = 0;

/** Puts a refusal under the field that it is about, with labels in place of the API's names. @param {Element} form @param {Problem} problem */
function showRefusal(form, { pointer = "", document: { detail }, message }) {
  const field = pointer
    .split("/")
    .reverse()
    .map((name) => fieldOf(form, name))
    .find(Boolean);
  const words = (field ? detail : message).replace(/"(\w+)"/g, (quoted, name) => {
    const label = labelOf(fieldOf(form, name));
    return label ? `“${label}”` : quoted;
  });
  const label = field && labelOf(field);
  const id = `refusal-${++refusals}`;
  const note = h(
    "p",
    { id, class: "refusal", role: "alert" },
    sentence(label ? `${label}: ${words}` : words),
  );
  if (!field) return form.append(note);
  (field.closest(".row") ?? field.closest(".field") ?? field).after(note);
  field.ariaInvalid = "true";
  field.setAttribute("aria-describedby", id);
}

/** @param {Element} form */
function clearRefusal(form) {
  form.querySelector(".refusal")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]"))
    for (const name of ["aria-invalid", "aria-describedby"]) field.removeAttribute(name);
}

/** The `data-key` of each control whose deed is under way, which outlasts a redraw. */
const inFlight = new Set();

/**
 * Does a deed. Its control is dead until the page shows what came of it. A refusal goes into the
 * control's form, or else into the page's notice, and stays until the next deed.
 * @param {App} app @param {() => unknown} deed
 * @param {Element | null} [control] By default, the one that is being clicked.
 */
export async function act(app, deed, control = clickedControl()) {
  const key = control?.getAttribute("data-key");
  if (control?.ariaDisabled === "true" || inFlight.has(key)) return;
  const form = control?.closest("form");
  if (key) inFlight.add(key);
  if (control) control.ariaDisabled = "true";
  if (form) clearRefusal(form);
  app.tell("");
  try {
    await deed();
  } catch (error) {
    if (error instanceof Problem && form?.isConnected) showRefusal(form, error);
    else if (error instanceof Problem) app.tell(sentence(error.document.detail));
    else if (!(error instanceof Declined)) reportError(error);
  }
  inFlight.delete(key);
  await app.choose();
  if (control) control.ariaDisabled = null;
}

/**
 * A button that acts. Give it a `data-key` if it may be redrawn.
 * @param {App} app @param {() => unknown} deed @param {Record<string, any>} attributes @param {Child[]} children
 */
export function actionButton(app, deed, attributes, ...children) {
  const button = h("button", { type: "button", ...attributes }, children);
  button.onclick = () => act(app, deed, button);
  return button;
}

/**
 * A form that acts. Give each field the `name` of the argument that it fills, and a refusal is shown
 * beside it.
 * @param {App} app @param {() => unknown} deed @param {Child[]} children
 */
export function form(app, deed, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    act(app, deed, event.submitter);
  };
  return h("form", { onsubmit }, children);
}
