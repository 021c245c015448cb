// One player's view of a ball. It reads only the look ball.scene, and sends only that player's inputs.
import { h, redraw } from "../dom.js";
import { Problem } from "../kith.js";
import { capital } from "../words.js";
import { houseView, route } from "./house.js";
import { notebookView, notesView } from "./notebook.js";
import { roomView, youView } from "./room.js";
import { wording } from "./words.js";

/** @typedef {{fact?: string, statement: string, time?: number, provenance: string[]}} Belief */
/** @typedef {{from: string, to: string, oneWay?: boolean, locked?: string, closed?: string}} Way */
/**
 * The answer of the look ball.scene.
 * @typedef {object} Scene
 * @property {{id: string, mask?: string, items: string[]}} you
 * @property {{id: string, label?: string, guests: any[], items: string[], masks: string[], gadgets: any[]}} room
 * @property {Way[]} house
 * @property {Record<string, Record<string, string>>} names By type and id.
 * @property {Record<string, string>} phrases
 * @property {Belief[]} knows
 * @property {Belief[]} concludes
 * @property {Belief[]} doubts
 * @property {any[]} notes
 * @property {number} dance
 * @property {number} ends
 * @property {number} questions
 * @property {boolean} turn
 * @property {string} [intro]
 * @property {string} [partner]
 * @property {string} [invited]
 * @property {{won: boolean, text: string}} [ending]
 */
/** @typedef {ReturnType<typeof wording>} Words */
/** @typedef {(...args: any[]) => unknown} Move */
/** @typedef {{scene: Scene, words: Words, moves: Record<string, Move>, chosen?: string, choose: Move}} Game */

/** @param {import("../panels/game.js").Access} world @param {string} who */
export function createBall(world, who) {
  /** @param {string} label */
  const region = (label) => h("section", { "aria-label": label });
  const [course, house, you, room, notes, notebook] = [
    "The dance",
    "The house",
    "You",
    "This room",
    "Before your eyes",
    "What you know",
  ].map(region);
  const intro = h("details", { class: "intro", open: true });
  const outcome = h("p", { class: "outcome", role: "status" });
  const folded = new Set(["Seen", "Rules"]);
  /** @type {Scene} */ let scene;
  /** @type {Words} */ let words;
  /** The guest being spoken to. @type {string | undefined} */ let chosen;
  /** @type {Promise<unknown>} */ let queue = Promise.resolve();

  /**
   * Moves and polls take turns, so that an old scene never replaces a newer one.
   * @param {() => Promise<unknown>} task
   */
  const inTurn = (task) => (queue = queue.catch(() => {}).then(task));
  /** @param {string} method @param {object} [args] */
  const send = async (method, args) =>
    (await world.post(`inputs/ball.${method}`, { who, ...args })).result;
  /** @param {string} guise */
  const they = (guise) => capital(words.term(guise));

  async function load() {
    const { t, result } = await world.get("looks/ball.scene", { who });
    scene = result;
    words = wording(scene);
    return t;
  }

  /**
   * `move` gives what to say of it. Whatever it taught the player is said too.
   * @param {(...args: any[]) => Promise<any>} move
   * @param {(...args: any[]) => import("../act.js").Question | undefined} [question] To ask first.
   */
  const play =
    (move, question) =>
    (/** @type {any[]} */ ...args) =>
      world.move(() => inTurn(() => playOut(() => move(...args))), question?.(...args));

  /** @param {() => Promise<any>} move */
  async function playOut(move) {
    const known = new Set(scene.knows.map(({ statement }) => statement));
    let said;
    try {
      said = await move();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      said = h("span", { class: "refused" }, words.refusal(error.document.detail));
    }
    await load();
    const heard = scene.knows.filter(
      ({ statement, fact, provenance }) =>
        fact && provenance.join().includes("::") && !known.has(statement),
    );
    outcome.replaceChildren(
      ...[said].filter(Boolean),
      ...heard.reverse().map(({ fact }) => h("q", {}, `${words.fact(fact ?? "")}.`)),
    );
    draw();
  }

  /** @param {string} gadget */
  function warningOf(gadget) {
    const text = scene.room.gadgets.find(({ id }) => id === gadget)?.warning;
    return text && { text, yes: "Do it" };
  }

  /** @param {string} method @param {string} key */
  const quietly = (method, key) =>
    play(async (value) => void (await send(method, { [key]: value })));

  const moves = {
    take: quietly("take", "item"),
    drop: quietly("drop", "item"),
    wear: quietly("wear", "mask"),
    use: play((gadget) => send("use", { gadget }), warningOf),
    go: play(async (goal) => {
      for (const to of route(scene, goal)) await send("move", { to });
    }),
    invite: play(async (other) => {
      const agreed = await send("invite", { with: other });
      if (other)
        return agreed
          ? `${they(other)} accepts. Be in the same room when the next dance begins.`
          : `${they(other)} does not say yes.`;
    }),
    ask: play(async (to, about) =>
      (await send("ask", { to, about }))
        ? `${they(to)} leans closer.`
        : `${they(to)} has nothing to tell you.`,
    ),
    trade: play(async (other, give, take) => {
      if (!give && !take) return "Choose something to give, or to ask for.";
      return (await send("trade", { with: other, give, take }))
        ? `${they(other)} agrees.`
        : `${they(other)} declines.`;
    }),
    tell: play(async (to, statement) => {
      await send("tell", { to, statement });
      return `${they(to)} hears you out.`;
    }),
    // Whoever may move the clock need not sit through the rest of the dance.
    done: play(async () => {
      await send("done");
      const now = await load();
      const minutes = scene.ends - now;
      if (world.admin && !scene.turn && minutes > 0) await world.post("advance", { minutes });
      await load();
      intro.open = false;
      if (scene.turn)
        return scene.partner
          ? `You dance with ${words.term(scene.partner)}.`
          : "You sit this dance out.";
    }),
  };

  function courseView() {
    if (scene.ending)
      return h(
        "div",
        { class: `ending ${scene.ending.won ? "won" : "lost"}` },
        h("h2", {}, scene.ending.won ? "You have won" : "You have lost"),
        h("p", {}, scene.ending.text),
      );
    if (!scene.dance) return h("p", {}, "No ball is being held in this world.");
    return [
      h("h2", {}, `Dance ${scene.dance}`),
      h("span", {}, scene.partner ? `Your partner: ${words.term(scene.partner)}` : "No partner"),
      scene.invited && h("span", {}, `Next: ${words.term(scene.invited)}`),
      h(
        "button",
        { class: "done", "data-key": "done", disabled: !scene.turn, onclick: () => moves.done() },
        scene.turn ? "On to the next dance" : "Waiting for the next dance…",
      ),
    ];
  }

  /** @param {string} guise */
  function choose(guise) {
    chosen = chosen === guise ? undefined : guise;
    draw();
  }

  function draw() {
    const game = { scene, words, moves, chosen, choose };
    const { turn, partner, invited, questions } = scene;
    intro.hidden = !scene.intro;
    redraw(intro, scene.intro, () => [
      h("summary", {}, "The story so far"),
      h("p", {}, scene.intro),
    ]);
    redraw(course, [scene.dance, scene.ending, turn, partner, invited], courseView);
    redraw(house, scene, () => houseView(scene, moves.go));
    redraw(you, [scene.you, turn], () => youView(game));
    redraw(room, [scene.room, scene.you, turn, partner, invited, questions, chosen], () =>
      roomView(game),
    );
    redraw(notes, scene.notes, () => notesView(scene, words));
    redraw(notebook, [scene.knows, scene.concludes, scene.doubts], () =>
      notebookView(scene, words, folded),
    );
  }

  course.className = "course";
  const columns = h(
    "div",
    { class: "columns" },
    h("div", {}, house, you),
    h("div", { class: "stage" }, room, outcome, notes),
    notebook,
  );
  return {
    element: h("div", { class: "ball" }, course, intro, columns),
    refresh: () => inTurn(() => load().then(draw)),
    hasEnded: () => Boolean(scene?.ending),
  };
}
