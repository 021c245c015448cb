// A family tree, a generation to a row.
import { h } from "../dom.js";
import { card, personLink } from "./parts.js";

const GENERATIONS = 3;

/** @param {import("../app.js").App} app @param {any} family */
export function familyTree(app, family) {
  /** @param {any[]} all @param {number} generation */
  const of = (all, generation) => all.filter((one) => one.generation === generation);
  const steps = Array.from({ length: GENERATIONS }, (_, i) => i + 1);
  const rows = [
    ...steps.toReversed().map((step) => of(family.ancestors, step)),
    [...family.siblings, family, ...family.partners],
    ...steps.map((step) => of(family.descendants, step)),
  ].filter((row) => row.length);
  /** @param {any} one */
  const member = (one) => {
    const note = family.partners.includes(one)
      ? "partner"
      : family.siblings.includes(one)
        ? "sibling"
        : "";
    const age = one.gone ? "gone" : Math.floor(one.age);
    return h(
      "span",
      { class: one === family ? "member self" : "member" },
      personLink(app, one.id, one.name, "family"),
      h("small", {}, note ? `${note}, ${age}` : age),
    );
  };
  return (
    rows.flat().length > 1 &&
    card(
      "Family",
      h(
        "div",
        { class: "tree" },
        rows.map((row) => h("div", {}, row.map(member))),
      ),
    )
  );
}
