// Changing the world from outside: two common inputs, and a form for any.
import { h, labelled, offer } from "../dom.js";
import { spaced } from "../words.js";
import { anyInput } from "./inputs.js";
import { card, form, offerPeople } from "./parts.js";

/** @type {import("../app.js").Panel} */
export default {
  id: "meddle",
  title: "Meddle",
  roles: ["admin"],
  mount(app, element) {
    const [kind, a, b, holder, against] = Array.from({ length: 5 }, () =>
      h("select", { required: true }),
    );
    const strength = h("input", { type: "range", min: 0.05, max: 1, step: 0.05, value: 0.5 });
    const why = h("input", { placeholder: "a lost goat" });
    const start = async () => {
      await app.startExchange(kind.value, a.value, b.value);
      app.openPanel("talk");
    };
    const plant = async () => {
      await app.input("bree.grudgeAgainst", {
        a: holder.value,
        b: against.value,
        by: Number(strength.value),
        why: why.value || null,
      });
      app.select(holder.value);
    };
    const row = (/** @type {Node[]} */ ...fields) => h("div", { class: "row" }, fields);
    const any = anyInput(app);
    const starter = card(
      "Start an exchange",
      form(
        app,
        start,
        row(labelled("Starter", a), labelled("Listener", b)),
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
          row(labelled("Held by", holder), labelled("Against", against)),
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
        for (const menu of [a, b, holder, against]) offerPeople(app, menu, "Choose…");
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
