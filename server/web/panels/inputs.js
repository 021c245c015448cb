// A form for any input, built from the server's OpenAPI document.
import { confirmed, form } from "../act.js";
import { h, labelled, offer } from "../dom.js";
import { hint } from "./parts.js";

const INPUT_PATH = /\/inputs\/([^/{]+)$/;

/** The types that a schema allows. @param {any} schema @returns {string[]} */
const typesOf = (schema) =>
  (schema.anyOf ? schema.anyOf.flatMap(typesOf) : [schema.type ?? "any"].flat()).filter(
    (/** @type {string} */ type) => type !== "null",
  );

/** What was typed, as JSON if the schema has room for more than text. @param {any} schema @param {string} text */
function valueOf(schema, text) {
  const types = typesOf(schema);
  if (schema.enum || types.every((type) => type === "string")) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** @param {any} schema @param {boolean} required */
function controlFor(schema, required) {
  const choices = schema.enum ?? (typesOf(schema).join() === "boolean" ? [true, false] : null);
  if (!choices)
    return h("input", {
      required,
      placeholder:
        "default" in schema
          ? JSON.stringify(schema.default)
          : typesOf(schema).join(" or ").replace("any", "JSON"),
    });
  const menu = h("select", { required });
  offer(
    menu,
    ["", ...choices.filter((/** @type {unknown} */ one) => one !== null)].map((one) => [
      String(one),
      String(one),
    ]),
  );
  return menu;
}

/** @param {import("../app.js").App} app */
export function anyInput(app) {
  /** @type {Map<string, any>} */ const operations = new Map();
  const method = h("select", { onchange: build });
  const fields = h("div");
  const answer = h("output");
  /** @type {() => unknown} */ let gather = () => ({});

  function build() {
    const { summary, requestBody, "x-self": self } = operations.get(method.value);
    const schema = requestBody?.content["application/json"].schema ?? { properties: {} };
    answer.value = "";
    if (!schema.properties) {
      const whole = h("textarea", { rows: 6, required: true, placeholder: "JSON" });
      gather = () => valueOf({}, whole.value);
      fields.replaceChildren(hint(summary), labelled("Arguments", whole));
      return;
    }
    const all = Object.entries(schema.properties).map(([name, one]) => ({
      name,
      one,
      control: controlFor(one, name === self || schema.required?.includes(name)),
    }));
    for (const { name, control } of all) control.name = name;
    gather = () =>
      Object.fromEntries(
        all
          .filter(({ control }) => control.value)
          .map(({ name, one, control }) => [name, valueOf(one, control.value)]),
      );
    fields.replaceChildren(
      hint(summary),
      ...all.flatMap(({ name, one, control }) => [
        labelled(name, control),
        hint(one.description ?? ""),
      ]),
    );
  }

  async function send() {
    const [name, args] = [method.value, gather()];
    answer.value = "";
    if (name === "remove")
      await confirmed({ text: "They will leave the world for good.", yes: "Remove" });
    answer.value = `Done: ${JSON.stringify(await app.input(name, args), null, 1)}`;
  }

  return {
    element: form(
      app,
      send,
      labelled("Input", method),
      fields,
      h("button", { class: "primary" }, "Send"),
      answer,
    ),
    async load() {
      if (operations.size) return;
      const { paths } = (await app.kith.request("GET", "/v1/openapi.json")).body;
      for (const path of Object.keys(paths).sort()) {
        const name = INPUT_PATH.exec(path)?.[1];
        if (name) operations.set(name, paths[path].post);
      }
      offer(
        method,
        [...operations.keys()].map((name) => [name, name]),
        "fact",
      );
      build();
    },
  };
}
