// Stepping into town as a player.
import { actionButton, form } from "../act.js";
import { h, labelled, offer, redraw } from "../dom.js";
import { momentText, scatter, spaced } from "../words.js";
import { createConversation, toneOf } from "./conversation.js";
import { inbox, isUnread, markRead, playerIn } from "./inbox.js";
import { card, hint, portrait } from "./parts.js";
import { kindsOf } from "./reasons.js";

/** @typedef {import("../app.js").App} App */

/** @param {App} app @param {string | null} id */
export function playAs(app, id) {
  const key = `player:${app.summary.uid}`;
  if (id) sessionStorage.setItem(key, id);
  else sessionStorage.removeItem(key);
  app.choose({ player: id, sought: id });
}

/** @param {App} app @param {string[][]} places @param {any[]} players */
function doorView(app, places, players) {
  const name = h("input", { required: true, maxlength: 60, value: "Stranger" });
  const place = h("select");
  offer(place, places);
  const enter = async () => {
    const id = `visitor-${scatter(String(Date.now())).toString(36).slice(2, 8)}`;
    await app.input("person", {
      id,
      def: { name: name.value, player: true, home: place.value || null },
    });
    playAs(app, id);
  };
  return [
    card(
      "Step into town",
      form(
        app,
        enter,
        labelled("Your name", name),
        labelled("Arrive at", place),
        h("button", { class: "primary", "data-key": "enter" }, "Step in"),
      ),
    ),
    players.length > 0 &&
      card(
        "Or go on as",
        h(
          "div",
          { class: "choices" },
          players.map(([id, label]) => h("button", { onclick: () => playAs(app, id) }, label)),
        ),
      ),
  ];
}

/** What the player may take up, as a menu's options. @param {App} app @returns {Promise<string[][]>} */
async function choicesOf(app) {
  const choices = playerIn(app) ? await app.look("choices", { id: app.player }) : [];
  return choices.map((/** @type {any} */ { id, label }) => [id, spaced(label)]);
}

/** The far end of each road out of the region, as a menu's options. @param {any} map @returns {string[][]} */
function roadsOut({ region, regions, links }) {
  /** @param {string} place @param {string} to @param {number} minutes */
  const road = (place, to, minutes) => {
    const name = regions.find((/** @type {any} */ one) => one.id === to)?.name ?? spaced(to);
    return [[place, `${name} (${Math.round(minutes)} minutes by road)`]];
  };
  return links.flatMap((/** @type {any} */ { from, to, fromRegion, toRegion, minutes, oneWay }) => {
    if (fromRegion === toRegion) return [];
    if (fromRegion === region) return road(to, toRegion, minutes);
    return toRegion === region && !oneWay ? road(from, fromRegion, minutes) : [];
  });
}

/** All who are awake in the same place, in an order that holds while they move about. @param {any[]} people @param {any} you */
const neighboursOf = (people, you) =>
  people
    .filter((one) => one !== you && you.place && one.place === you.place && !one.asleep)
    .map(({ id, name }) => ({ id, name }))
    .sort((a, b) => a.name.localeCompare(b.name));

/** Each button names whom it speaks to, so no choice is left to pass to someone else. @param {App} app @param {any[]} neighbours @param {any[]} kinds */
function nearView(app, neighbours, kinds) {
  const kind = kinds.find((one) => toneOf(one) === "Talk") ?? kinds[0];
  /** @param {any} neighbour */
  const button = ({ id, name }) => {
    const talk = async () => {
      const args = { kind: kind.id, a: app.player, b: id, hold: [app.player] };
      if (!(await app.input("bree.start", args))) app.tell(`${name} cannot talk just now.`);
    };
    const attributes = { class: "neighbour", "data-key": `to ${id}`, disabled: !kind };
    return actionButton(
      app,
      talk,
      { ...attributes, "aria-label": `Talk to ${name}` },
      portrait(id),
      name,
    );
  };
  return card(
    "Beside you",
    // When the neighbour in focus leaves, the keyboard lands here.
    h(
      "p",
      { class: "hint", tabindex: -1, "data-key": "beside" },
      neighbours.length ? "Choose someone to talk to." : "Nobody. Walk up to someone.",
    ),
    h("div", { class: "choices neighbours" }, neighbours.map(button)),
  );
}

/** @param {App} app @param {any[]} exchanges */
function pastView(app, exchanges) {
  /** @param {any} exchange */
  const row = (exchange) => {
    const { id, who, t } = exchange;
    const onclick = () => {
      inbox.shown = id;
      app.choose();
    };
    const others = who.filter((/** @type {string} */ one) => one !== app.player);
    const names = others.map((/** @type {string} */ one) => app.nameOf(one)).join(", ");
    return h(
      "li",
      {},
      h("button", { "data-key": id, onclick }, `${momentText(t)}, with ${names}`),
      isUnread(app, exchange) && [" ", h("span", { class: "chip" }, "unread")],
    );
  };
  return exchanges.length > 0 && card("Your conversations", h("ul", {}, exchanges.map(row)));
}

/** @param {App} app @param {string[][]} places @param {string[][]} choices */
function youView(app, places, choices) {
  const [to, deed] = [h("select"), h("select")];
  offer(to, places);
  offer(deed, choices);
  return card(
    `You are ${app.nameOf(app.player ?? "")}`,
    hint(
      "Click the map to walk there, or focus it and use the arrow keys. Time must run for you to move.",
    ),
    form(
      app,
      () => app.input("go", { id: app.player, to: to.value }),
      h("div", { class: "row" }, labelled("Walk to", to), h("button", { "data-key": "go" }, "Go")),
    ),
    choices.length > 0 &&
      form(
        app,
        () => app.input("direct", { id: app.player, directive: { do: deed.value } }),
        h(
          "div",
          { class: "row" },
          labelled("Take up", deed),
          h("button", { "data-key": "do" }, "Do"),
        ),
      ),
    h(
      "div",
      { class: "choices" },
      actionButton(app, () => app.find(app.player ?? ""), {}, "Find me"),
      app.role === "admin" && h("button", { onclick: () => playAs(app, null) }, "Only watch"),
    ),
  );
}

/** @type {import("../app.js").Panel} */
export default {
  id: "play",
  title: "Play",
  roles: ["admin", "player"],
  mount(app, element) {
    const [top, near, past] = [h("div"), h("div"), h("div")];
    const town = h("div", { tabindex: -1 }, top, near, past);
    const conversation = createConversation(app, () => {
      inbox.shown = null;
      app.choose();
    });
    conversation.element.hidden = true;
    element.append(conversation.element, town);

    /** Shows the conversation or the town, and takes the keyboard along. @param {boolean} isTalking */
    function turnTo(isTalking) {
      if (town.hidden === isTalking) return;
      const hadFocus = element.contains(document.activeElement);
      [town.hidden, conversation.element.hidden] = [isTalking, !isTalking];
      const prompt = /** @type {HTMLElement} */ (element.querySelector(".prompt"));
      if (hadFocus) (isTalking ? prompt : town).focus({ preventScroll: true });
    }

    /** @param {any} you */
    async function drawTown(you) {
      const { people } = app.scene;
      const places = app.map.places.map((/** @type {any} */ { id, name }) => [id, name]);
      const players = app.player
        ? []
        : people
            .filter((/** @type {any} */ one) => one.player)
            .map((/** @type {any} */ one) => [one.id, one.name]);
      const [choices, kinds] = await Promise.all([choicesOf(app), kindsOf(app)]);
      redraw(top, [app.player, places, players, choices], () =>
        app.player
          ? youView(app, [...places, ...roadsOut(app.map)], choices)
          : doorView(app, places, players),
      );
      const neighbours = you && neighboursOf(people, you);
      redraw(near, neighbours, () => you && nearView(app, neighbours, kinds));
      const exchanges = [...inbox.exchanges.values()].reverse();
      const rows = exchanges.map((one) => [one.id, isUnread(app, one)]);
      redraw(past, rows, () => pastView(app, exchanges));
    }

    return {
      async refresh() {
        const you = playerIn(app);
        inbox.shown = you?.exchange ?? inbox.shown;
        const exchange = inbox.exchanges.get(inbox.shown ?? "");
        if (exchange) markRead(app, exchange.id);
        await (exchange ? conversation.refresh(exchange) : drawTown(you));
        turnTo(Boolean(exchange));
      },
    };
  },
};
