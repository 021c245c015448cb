// The one way to choose a person: type part of a name, and pick from the few that the server finds.
import { h } from "./dom.js";
import { Problem } from "./kith.js";
import { capital, spaced } from "./words.js";

/** @typedef {import("./app.js").App} App */

const SHOWN = 8;
let searches = 0;

/** @param {App} app @param {string} text @param {boolean} gone */
async function find(app, text, gone) {
  // The server takes only A to Z in either case, so "éowyn" is also tried as "Éowyn".
  for (const q of new Set([text, text.split(" ").map(capital).join(" ")])) {
    const found = await app.read("people", { q: q || null, gone, limit: SHOWN });
    if (found.people.length) return found;
  }
  // A player is also offered those whom they have seen, and who are now out of sight.
  const known = app.role === "player" ? [...app.people.values()] : [];
  const people = known.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  return { people: people.slice(0, SHOWN).map(({ id, name }) => ({ id, name })) };
}

/** What tells someone from the others found. Namesakes also get their ids. @param {App} app @param {any} one @param {any[]} all */
function detailsOf(app, { id, name, status, place, doing, region }, all) {
  /** @param {any[] | undefined} rows @param {string} key */
  const nameIn = (rows, key) => rows?.find((row) => row.id === key)?.name;
  const { profession } = app.scene.people.find((/** @type {any} */ one) => one.id === id) ?? {};
  const [where, bound] = [place, doing?.to].map((one) => nameIn(app.map.places, one));
  return [
    status === "gone" && "dead or gone",
    profession && spaced(profession),
    where ?? (bound ? `on the way to ${bound}` : nameIn(app.map.regions, region)),
    all.some((other) => other.name === name && other.id !== id) && id,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * A labelled search field. Left to itself it shows and sets `app.selected`, so the choice holds
 * across tabs and is in the address. With `onchoose` it keeps a choice of its own, in `value`.
 * Emptying the field chooses nobody.
 * @param {App} app @param {string} label
 * @param {object} [options]
 * @param {(id: string | null) => unknown} [options.onchoose]
 * @param {string} [options.name] The argument that it fills in a form, which then needs a choice.
 * @param {boolean} [options.living] Leaves out the dead and the departed.
 * @param {string} [options.placeholder]
 */
export function personSearch(app, label, options = {}) {
  const { onchoose, name, living = false, placeholder = "Search by name" } = options;
  const id = `search-${++searches}`;
  const input = h("input", {
    id,
    name,
    placeholder,
    required: Boolean(name),
    role: "combobox",
    autocomplete: "off",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-expanded": "false",
    "aria-controls": `${id}-list`,
  });
  const list = h("ul", { id: `${id}-list`, role: "listbox", "aria-label": "People found" });
  const note = h("p", { class: "hint", role: "status" });
  const popup = h("div", { class: "found", hidden: true }, list, note);
  /** @type {string | null} */ let chosen = null;
  /** @type {any[]} */ let found = [];
  let [active, asked, typing] = [0, 0, false];
  /** The search that Enter waits for. @type {Promise<void> | undefined} */ let pending;

  function showChosen() {
    if (!typing) input.value = chosen ? app.nameOf(chosen) : "";
  }

  function close() {
    asked++;
    typing = false;
    found = [];
    popup.hidden = true;
    input.ariaExpanded = "false";
    input.removeAttribute("aria-activedescendant");
    showChosen();
  }

  /** @param {string | null} person */
  function choose(person) {
    chosen = person;
    if (onchoose) onchoose(person);
    else app.choose({ selected: person });
  }

  /** @param {any} one */
  function pick(one) {
    app.learnNames([one]);
    choose(one.id);
    close();
  }

  /** @param {number} index */
  function highlight(index) {
    active = (index + found.length) % found.length;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === active)));
    if (found.length) input.setAttribute("aria-activedescendant", `${id}-${active}`);
    else input.removeAttribute("aria-activedescendant");
  }

  /** @param {string} text */
  async function search(text) {
    const turn = ++asked;
    const { people, next, trouble } = await find(app, text, !living).catch((error) =>
      error instanceof Problem ? { people: [], trouble: error.message } : Promise.reject(error),
    );
    if (turn !== asked) return;
    found = people;
    list.replaceChildren(
      ...found.map((one, i) =>
        h(
          "li",
          { id: `${id}-${i}`, role: "option", "data-id": one.id, onclick: () => pick(one) },
          one.name,
          " ",
          h("small", {}, detailsOf(app, one, found)),
        ),
      ),
    );
    list.hidden = !found.length;
    note.textContent =
      trouble ?? (next ? "There are more. Keep typing." : found.length ? "" : "Nobody is found.");
    popup.hidden = false;
    input.ariaExpanded = "true";
    highlight(0);
  }

  input.oninput = () => {
    typing = true;
    if (!input.value && chosen) choose(null);
    pending = search(input.value.trim());
  };
  input.onfocus = () => input.select();
  input.onclick = () => typing || (pending = search(""));
  input.onblur = close;
  input.onkeydown = async (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") close();
    if (!by && !(event.key === "Enter" && (typing || !popup.hidden))) return;
    event.preventDefault();
    if (by && popup.hidden) pending = search(typing ? input.value.trim() : "");
    else if (by) highlight(active + by);
    else await pending?.then(() => found[active] && pick(found[active]));
  };
  // A press on the list must not take the focus, which would close it.
  popup.onmousedown = (event) => event.preventDefault();

  return {
    element: h("div", { class: "field search" }, h("label", { for: id }, label), input, popup),
    get value() {
      return chosen;
    },
    /** Call it from the panel's own refresh. @param {string | null} [person] Whom to show as chosen. */
    refresh(person = onchoose ? chosen : app.selected) {
      chosen = person;
      showChosen();
    },
  };
}
