// Changing the world from outside: two common inputs, and a form for any.
import { form } from "../act.js";
import { h, labelled, offer } from "../dom.js";
import { personSearch } from "../search.js";
import { spaced } from "../words.js";
import { anyInput } from "./inputs.js";
import { card } from "./parts.js";

/** @type {import("../app.js").Panel} */
export default {
  id: "meddle",
  title: "Meddle",
  roles: ["admin"],
  mount(app, element) {
    /** @param {string} label @param {string} name */
    const search = (label, name) => personSearch(app, label, { name, living: true, onchoose() {} });
    const [a, b] = [search("Starter", "a"), search("Listener", "b")];
    const [holder, against] = [search("Held by", "a"), search("Against", "b")];
    const kind = h("select", { name: "kind", required: true });
    const strength = h("input", {
      name: "by",
      type: "range",
      min: 0.05,
      max: 1,
      step: 0.05,
      value: 0.5,
    });
    const why = h("input", { name: "why", placeholder: "a lost goat" });
    const start = async () => {
      await app.startExchange(kind.value, a.value, b.value ?? "");
      app.openPanel("talk");
    };
    const plant = async () => {
      await app.input("bree.grudgeAgainst", {
        a: holder.value,
        b: against.value,
        by: Number(strength.value),
        why: why.value || null,
      });
      app.select(holder.value ?? "");
    };
    const row = (/** @type {Node[]} */ ...fields) => h("div", { class: "row" }, fields);
    const any = anyInput(app);
    const starter = card(
      "Start an exchange",
      form(
        app,
        start,
        row(a.element, b.element),
        row(labelled("Kind", kind), h("button", { class: "primary" }, "Start")),
      ),
    );
    element.append(
      starter,
      card(
        "Plant a grudge",
        form(
          app,
          plant,
          row(holder.element, against.element),
          row(
            labelled("Strength", strength),
            labelled("Over", why),
            h("button", { class: "primary" }, "Plant"),
          ),
        ),
      ),
      card("Send any input", any.element),
    );
    let inputs = -1;
    return {
      async refresh() {
        for (const first of [a, holder]) first.refresh(first.value ?? app.selected);
        if (inputs === app.summary.inputs) return;
        offer(
          kind,
          (await app.look("bree.kinds")).map((/** @type {any} */ one) => [
            one.id,
            one.label ?? spaced(one.id),
          ]),
        );
        starter.hidden = !kind.length;
        await any.load();
        inputs = app.summary.inputs;
      },
    };
  },
};
