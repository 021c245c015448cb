// Looking after a world: its tokens, and saving and loading it.
import { actionButton, confirmed, form } from "../act.js";
import { h, labelled, offer, redraw } from "../dom.js";
import { personSearch } from "../search.js";
import { card, hint } from "./parts.js";

/** @typedef {import("../app.js").App} App */

/** @param {App} app @param {any} token */
function tokenView(app, { id, person, label }) {
  const title = [label, person ? `plays ${app.nameOf(person)}` : "watches"]
    .filter(Boolean)
    .join(" ");
  const revoke = async () => {
    const text = `Revoke the token of whoever ${person ? `plays ${app.nameOf(person)}` : "watches"}${label ? ` as “${label}”` : ""}? It stops working at once, and for good.`;
    await confirmed({ text, yes: "Revoke it" });
    await app.kith.request("DELETE", `${app.world.path}/tokens/${id}`);
  };
  return h(
    "li",
    { class: "row token" },
    h("span", { class: "sentence" }, title),
    actionButton(app, revoke, { "data-key": `revoke ${id}` }, "Revoke"),
  );
}

/** @param {App} app */
function issueForm(app) {
  const person = personSearch(app, "Person", { name: "person", living: true, onchoose() {} });
  const playing = h("fieldset", { class: "game field" }, person.element);
  const role = h("select", {
    name: "role",
    onchange: () => (playing.hidden = playing.disabled = role.value !== "player"),
  });
  offer(role, [
    ["player", "Player"],
    ["viewer", "Viewer"],
  ]);
  const label = h("input", { name: "label", placeholder: "whom it is for" });
  const secret = h("input", { readonly: true, onfocus: () => secret.select() });
  const issued = h("div", { hidden: true }, labelled("New token, shown only now", secret));
  const issue = async () => {
    const { token } = await app.world.send("tokens", {
      role: role.value,
      person: playing.disabled ? undefined : person.value,
      label: label.value || undefined,
    });
    secret.value = token;
    issued.hidden = false;
  };
  return form(
    app,
    issue,
    h("div", { class: "row" }, labelled("Role", role), playing),
    h(
      "div",
      { class: "row" },
      labelled("Label", label),
      h("button", { class: "primary" }, "Issue"),
    ),
    issued,
  );
}

/** Downloads the moment in view. @param {App} app */
async function save(app) {
  const request = { query: { at: app.at }, blob: true };
  const { body } = await app.kith.request("GET", `${app.world.path}/save`, request);
  const href = URL.createObjectURL(body);
  h("a", { href, download: `${app.world.name}.save.json` }).click();
  URL.revokeObjectURL(href);
}

/** @param {App} app */
function loadForm(app) {
  const file = h("input", { type: "file", required: true });
  const load = async () => {
    const [body] = file.files ?? [];
    const text = `Replace “${app.world.name}”, and all that has happened in it, with ${body.name}?`;
    await confirmed({ text, yes: "Replace it" });
    await app.kith.request("PUT", app.world.path, { query: { replace: true }, body });
    await app.choose({ at: null, region: null, selected: null });
    app.tell(`Loaded ${body.name}.`);
  };
  const field = labelled("A saved game or world file", file);
  return form(app, load, h("div", { class: "row" }, field, h("button", {}, "Load")));
}

/** @type {import("../app.js").Panel} */
export default {
  id: "admin",
  title: "Admin",
  roles: ["admin"],
  keepsSecrets: true,
  // Worlds that run in the page have no tokens, and a bar of their own for files.
  uses: async (app) => app.kith.keepsPast,
  mount(app, element) {
    const list = h("ul");
    element.append(
      card(
        "Save and load",
        h(
          "p",
          {},
          actionButton(app, () => save(app), {}, "Save the game"),
        ),
        loadForm(app),
      ),
      card(
        "Tokens",
        hint("A token lets someone else watch or play this world."),
        issueForm(app),
        list,
      ),
    );
    return {
      async refresh() {
        const { tokens } = (await app.world.view("tokens")).body;
        redraw(list, tokens, () => tokens.map((/** @type {any} */ one) => tokenView(app, one)));
      },
    };
  },
};
