// Stepping into town as a player.
import { h, labelled, offer, redraw } from "../dom.js";
import { scatter, spaced } from "../words.js";
import { card, form, hint, outcomeChip, portrait } from "./parts.js";

/** @typedef {import("../app.js").App} App */

const NEIGHBOURS = 8;
const TONES = ["Talk", "Be kind", "Make peace", "Quarrel"];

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
  const { people, offMap } = app.scene;
  const there = [...people, ...offMap].some((one) => one.id === app.player);
  const choices = there ? await app.look("choices", { id: app.player }) : [];
  return choices.map((/** @type {any} */ { id, label }) => [id, spaced(label)]);
}

/** The heading that a kind of exchange is offered under. @param {any} kind */
const toneOf = ({ tags, base, mends }) =>
  tags.includes("hostile") || base <= -1
    ? "Quarrel"
    : mends >= 0.5
      ? "Make peace"
      : base >= 0.5
        ? "Be kind"
        : "Talk";

/** @param {App} app @param {any[]} kinds @param {string} to */
function sayView(app, kinds, to) {
  /** @param {any} kind */
  const button = ({ id, label }) =>
    h(
      "button",
      { "data-key": id, onclick: () => app.attempt(() => app.startExchange(id, app.player, to)) },
      label ?? spaced(id),
    );
  return TONES.map((tone) => {
    const offered = kinds.filter((kind) => toneOf(kind) === tone);
    return (
      offered.length > 0 &&
      h(
        "div",
        { class: "tone", role: "group", "aria-label": tone },
        h("span", {}, tone),
        h("div", { class: "choices" }, offered.map(button)),
      )
    );
  });
}

/** Those awake in the same place, nearest first. @param {any[]} people @param {any} you */
function neighboursOf(people, you) {
  const apart = (/** @type {any} */ one) => Math.hypot(one.x - you.x, one.y - you.y);
  return people
    .filter((one) => one !== you && you.place && one.place === you.place && !one.asleep)
    .sort((a, b) => apart(a) - apart(b))
    .slice(0, NEIGHBOURS);
}

/** @param {App} app @param {any} exchange */
const talkView = (app, { transcript, end, outcome }) =>
  card(
    end === undefined ? "Talking" : "You last spoke",
    transcript.map((/** @type {any} */ { data }) =>
      h(
        "div",
        { class: "said" },
        portrait(data.who),
        h(
          "span",
          { class: "speech" },
          h("b", {}, app.nameOf(data.who)),
          h("q", {}, data.text ?? spaced(data.step)),
        ),
        outcomeChip(data.landed),
      ),
    ),
    end !== undefined && h("p", {}, "It ended ", outcomeChip(outcome)),
  );

/** @type {import("../app.js").Panel} */
export default {
  id: "play",
  title: "Play",
  roles: ["admin", "player"],
  mount(app, element) {
    const [top, talk, near] = [h("div"), h("div"), h("div")];
    /** @type {any[]} */ let kinds;
    /** @type {string | null} */ let lastExchange = null;
    let seen = app.started;
    /** Whom the player means to speak to. @type {string | undefined} */ let addressed;
    element.append(top, near, talk);

    /** @param {any[]} neighbours @param {string} to */
    function nearView(neighbours, to) {
      if (!neighbours.length) return card("Beside you", hint("Nobody. Walk up to someone."));
      /** @param {any} neighbour */
      const button = ({ id, name, label }) => {
        const onclick = () => {
          addressed = id;
          app.choose();
        };
        return h(
          "button",
          {
            class: "neighbour",
            "data-key": `to ${id}`,
            "aria-pressed": String(id === to),
            title: label,
            onclick,
          },
          portrait(id),
          name,
        );
      };
      return card(
        "Beside you",
        h("div", { class: "choices" }, neighbours.map(button)),
        sayView(app, kinds, to),
      );
    }

    /** @param {string[][]} places @param {string[][]} choices */
    function youView(places, choices) {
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
          h(
            "div",
            { class: "row" },
            labelled("Walk to", to),
            h("button", { "data-key": "go" }, "Go"),
          ),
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
          h("button", { onclick: () => app.attempt(() => app.find(app.player ?? "")) }, "Find me"),
          app.role === "admin" && h("button", { onclick: () => playAs(app, null) }, "Only watch"),
        ),
      );
    }

    return {
      async refresh() {
        const { people } = app.scene;
        const places = app.map.places.map((/** @type {any} */ { id, name }) => [id, name]);
        const players = app.player
          ? []
          : people
              .filter((/** @type {any} */ one) => one.player)
              .map((/** @type {any} */ one) => [one.id, one.name]);
        const choices = await choicesOf(app);
        redraw(top, [app.player, places, players, choices], () =>
          app.player ? youView(places, choices) : doorView(app, places, players),
        );
        const you = people.find((/** @type {any} */ one) => one.id === app.player);
        kinds ??= await app.look("bree.kinds");
        const neighbours = you ? neighboursOf(people, you) : [];
        if (!neighbours.some(({ id }) => id === addressed)) addressed = neighbours[0]?.id;
        redraw(
          near,
          [Boolean(you), addressed, neighbours.map(({ id }) => id)],
          () => you && nearView(neighbours, addressed ?? ""),
        );
        const id = you?.exchange ?? (app.started === seen ? lastExchange : app.started);
        [lastExchange, seen] = [you?.exchange ?? null, app.started];
        const exchange = id && (await app.readIfThere(`exchanges/${id}`));
        if (exchange?.who.includes(app.player) || !you)
          redraw(talk, you && exchange, () => you && talkView(app, exchange));
      },
    };
  },
};
