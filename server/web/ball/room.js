// The player's room: who and what is in it, and every move that can be made there.
import { h } from "../dom.js";
import { capital } from "../words.js";

/** @typedef {import("./ball.js").Game} Game */

/** @param {string} text @param {() => unknown} onclick */
const button = (text, onclick, more = {}) =>
  h("button", { type: "button", "data-key": text, onclick, ...more }, text);
/** @param {string} label @param {string[][]} choices */
const menu = (label, choices) =>
  h(
    "select",
    { "aria-label": label },
    choices.map(([value, text]) => h("option", { value }, text)),
  );

/** @param {any} guest @param {Game} game */
function guestCard(guest, { scene, words, chosen, choose }) {
  const note =
    guest.as === scene.invited
      ? "your next partner"
      : guest.as === scene.partner
        ? "your partner"
        : null;
  return h(
    "button",
    {
      class: "guest",
      "data-key": guest.as,
      "aria-pressed": String(guest.as === chosen),
      onclick: () => choose(guest.as),
    },
    h("span", { class: "face", "aria-hidden": "true" }, words.face(guest.as)),
    h("b", {}, capital(words.term(guest.as))),
    guest.believed && h("small", {}, `${words.name("Character", guest.believed)}, you believe`),
    note && h("small", { class: "partner" }, note),
  );
}

/** @param {string} other @param {Game} game */
function askRow(other, { scene, words, moves }) {
  const about = menu("Ask about", [
    ["", "any news"],
    ...words.choices(["Character", "Mask", "Item", "Gadget"]),
  ]);
  const ask = button("Ask", () => moves.ask(other, about.value || undefined), {
    disabled: !scene.questions,
  });
  return h("p", {}, ask, "about", about, h("small", {}, `${scene.questions} left this dance`));
}

/** @param {string} other @param {Game} game */
function tradeRow(other, { scene, words, moves }) {
  const nothing = ["", "nothing"];
  const give = menu("Give", [
    nothing,
    ...scene.you.items.map((id) => [id, words.name("Item", id)]),
  ]);
  const wanted = Object.keys(scene.names.Item).filter((id) => !scene.you.items.includes(id));
  const take = menu("Ask for", [nothing, ...wanted.map((id) => [id, words.name("Item", id)])]);
  return h(
    "p",
    {},
    button("Trade", () => moves.trade(other, give.value || undefined, take.value || undefined)),
    give,
    "for",
    take,
  );
}

/** @param {string} other @param {Game} game */
function tellRow(other, { words, moves }) {
  const phrases = words.sayable();
  const kind = menu(
    "Kind of statement",
    phrases.map(({ label }, i) => [String(i), label]),
  );
  const blanks = h("span", { class: "blanks" });
  /** @type {() => string} */ let statement;
  function fill() {
    const { slots, between, predicate } = phrases[Number(kind.value)];
    const fields = slots.map((choices, i) => menu(`Blank ${i + 1}`, choices));
    blanks.replaceChildren(...between.flatMap((text, i) => [text, fields[i] ?? ""]));
    statement = () => `${predicate}(${fields.map((field) => field.value).join(", ")})`;
  }
  kind.onchange = fill;
  fill();
  return h(
    "p",
    {},
    button("Tell", () => moves.tell(other, statement())),
    kind,
    blanks,
  );
}

/** @param {string} other @param {Game} game */
function conversation(other, game) {
  const invited = game.scene.invited === other;
  return h(
    "fieldset",
    { class: "talk" },
    h("legend", {}, `With ${game.words.term(other)}`),
    h(
      "p",
      {},
      invited
        ? button("Sit the next dance out", () => game.moves.invite())
        : button("Invite to the next dance", () => game.moves.invite(other)),
    ),
    askRow(other, game),
    tradeRow(other, game),
    tellRow(other, game),
  );
}

/** @param {Game} game */
export function roomView(game) {
  const { scene, words, moves, chosen } = game;
  const { room } = scene;
  if (!room) return h("p", {}, "You are not in any room.");
  const things = [
    ...room.items.map((id) => button(`Take ${words.name("Item", id)}`, () => moves.take(id))),
    ...room.masks.map((id) => button(`Wear ${words.name("Mask", id)}`, () => moves.wear(id))),
    ...room.gadgets.map(({ id, lacks }) =>
      h(
        "button",
        { "data-key": id, disabled: Boolean(lacks), onclick: () => moves.use(id) },
        `Use ${words.name("Gadget", id)}`,
        lacks && h("small", {}, `needs ${words.term(lacks)}`),
      ),
    ),
  ];
  return h(
    "fieldset",
    { disabled: !scene.turn },
    h("h2", {}, capital(words.name("Location", room.id))),
    room.label &&
      room.label !== scene.names.Location[room.id] &&
      h("p", { class: "about" }, room.label),
    room.guests.length
      ? h(
          "div",
          { class: "guests" },
          room.guests.map((guest) => guestCard(guest, game)),
        )
      : h("p", {}, h("small", {}, "You are alone.")),
    chosen && room.guests.some((guest) => guest.as === chosen) && conversation(chosen, game),
    things.length > 0 && h("div", { class: "things" }, things),
  );
}

/** @param {Game} game */
export function youView({ scene, words, moves }) {
  const { id, mask, items } = scene.you;
  /** @param {string} text @param {Node} [action] */
  const row = (text, action) => h("li", {}, h("span", {}, capital(text)), action);
  return h(
    "fieldset",
    { disabled: !scene.turn },
    h("h2", {}, words.name("Character", id)),
    h(
      "ul",
      { class: "belongings" },
      mask
        ? row(
            `${words.face(`Mask::${mask}`)} As ${words.name("Mask", mask)}`,
            button("Unmask", () => moves.wear()),
          )
        : row("bare-faced"),
      items.map((item) =>
        row(
          words.name("Item", item),
          button("Drop", () => moves.drop(item), {
            "aria-label": `Drop ${words.name("Item", item)}`,
          }),
        ),
      ),
    ),
  );
}
