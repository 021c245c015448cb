// Stepping into town as a player.
import { h, labelled, offer, redraw } from "../dom.js";
import { scatter, spaced } from "../words.js";
import { card, form, hint, outcomeChip, personLink } from "./parts.js";

/** @typedef {import("../app.js").App} App */

const NEIGHBOURS = 8;

/** @param {App} app @param {string | null} id */
export function playAs(app, id) {
  const key = `player:${app.summary.uid}`;
  if (id) sessionStorage.setItem(key, id);
  else sessionStorage.removeItem(key);
  app.choose({ player: id });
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
        h("button", { class: "primary" }, "Step in"),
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

/** @param {App} app @param {any[]} kinds @param {any} neighbour */
function neighbourView(app, kinds, { id, name, label }) {
  const say = (/** @type {string} */ kind) =>
    app.attempt(() => app.input("bree.start", { kind, a: app.player, b: id }));
  return h(
    "li",
    {},
    personLink(app, id, name, "near"),
    label && ` · ${label}`,
    h(
      "div",
      { class: "choices", role: "group", "aria-label": `Say to ${name}` },
      kinds.map((kind) =>
        h(
          "button",
          { "data-key": `${id}/${kind.id}`, onclick: () => say(kind.id) },
          spaced(kind.id),
        ),
      ),
    ),
  );
}

/** @param {App} app @param {any} exchange */
const talkView = (app, { transcript, end, outcome }) =>
  card(
    end === undefined ? "Talking" : "You last spoke",
    transcript.map((/** @type {any} */ { data }) =>
      h(
        "p",
        { class: "said" },
        h("b", {}, app.nameOf(data.who)),
        h("q", {}, data.text ?? spaced(data.step)),
      ),
    ),
    end !== undefined && ["It went ", outcomeChip(outcome)],
  );

/** @type {import("../app.js").Panel} */
export default {
  id: "play",
  title: "Play",
  mount(app, element) {
    const [top, talk, near] = [h("div"), h("div"), h("div")];
    /** @type {any[]} */ let kinds;
    /** @type {string | null} */ let lastExchange = null;
    element.append(top, talk, near);

    /** @param {string[][]} places */
    function youView(places) {
      const to = h("select");
      offer(to, places);
      return card(
        `You are ${app.nameOf(app.player ?? "")}`,
        hint(
          "Click the map to walk there, or focus it and use the arrow keys. Time must run for you to move.",
        ),
        form(
          app,
          () => app.input("go", { id: app.player, to: to.value }),
          h("div", { class: "row" }, labelled("Walk to", to), h("button", {}, "Go")),
        ),
        h("button", { onclick: () => playAs(app, null) }, "Only watch"),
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
        redraw(top, [app.player, places, players], () =>
          app.player ? youView(places) : doorView(app, places, players),
        );
        const you = people.find((/** @type {any} */ one) => one.id === app.player);
        kinds ??= await app.look("bree.kinds");
        const neighbours = you?.place
          ? people
              .filter(
                (/** @type {any} */ one) => one !== you && one.place === you.place && !one.asleep,
              )
              .slice(0, NEIGHBOURS)
          : [];
        redraw(
          near,
          [Boolean(you), neighbours.map((/** @type {any} */ one) => [one.id, one.label])],
          () =>
            you &&
            card(
              "Beside you",
              neighbours.length
                ? h(
                    "ul",
                    {},
                    neighbours.map((/** @type {any} */ one) => neighbourView(app, kinds, one)),
                  )
                : hint("Nobody. Walk up to someone."),
            ),
        );
        const id = you?.exchange ?? lastExchange;
        lastExchange = you?.exchange ?? null;
        const exchange = id && (await app.read(`exchanges/${id}`));
        if (exchange || !you) redraw(talk, exchange, () => exchange && talkView(app, exchange));
      },
    };
  },
};
