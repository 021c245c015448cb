// A game that one person plays in the whole width of the page.
import { act, actionButton, confirmed } from "../act.js";
import { h } from "../dom.js";
import { personSearch } from "../search.js";
import { hint } from "./parts.js";

/** @typedef {import("../app.js").App} App */
/**
 * What a game needs of a world. Paths are below /v1/worlds/{name}/.
 * @typedef {object} Access
 * @property {boolean} admin Only the admin may move its clock.
 * @property {() => any} summary
 * @property {(path: string, query?: import("../kith.js").Query) => Promise<any>} get
 * @property {(path: string, body: unknown) => Promise<any>} post Call it inside `move`.
 * @property {(deed: () => unknown, question?: import("../act.js").Question) => unknown} move
 * @property {() => void} changed Has the game refreshed.
 */
/** @typedef {{element: Element, refresh(): unknown, hasEnded(): boolean}} Game */

/** Opens a new world, made from the file that this one began with. @param {App} app */
async function playAgain(app) {
  const { body: log } = await app.kith.request("GET", `${app.world.path}/log`, { blob: true });
  const [{ world }, { snapshot }] = (await log.text())
    .split("\n", 2)
    .map((/** @type {string} */ line) => JSON.parse(line));
  // A world that was loaded from a saved game begins with that, and not with its people.
  const body = world.people?.length ? world : snapshot;
  const worldName = app.freeName(app.world.name.replace(/-\d+$/, ""));
  await app.kith.request("PUT", app.kith.world(worldName).path, { body });
  await app.choose({ worldName, at: null });
}

/** @param {App} app @returns {Access} */
const accessTo = (app) => ({
  admin: app.role === "admin",
  summary: () => app.summary,
  get: (path, query) => app.read(path, query),
  post: (path, body) => app.send(path, body),
  move: (deed, question) =>
    act(app, async () => {
      if (question) await confirmed(question);
      // A game's moves and refreshes take turns, and a fork waits for a refresh. So it comes first.
      await app.leavePast();
      await deed();
    }),
  changed: () => void app.choose(),
});

/** @param {App} app */
function hostControls(app) {
  const again = async () => {
    const text = `Begin again, in a new world? This game is kept, as “${app.world.name}”.`;
    await confirmed({ text, yes: "Begin again" });
    await playAgain(app);
  };
  const toggle = async () => {
    if (!app.seesAll)
      await confirmed({ text: "This shows every secret, and may spoil the game.", yes: "Show me" });
    await app.choose(app.seesAll ? { seesAll: false, player: null } : { seesAll: true });
  };
  return [
    app.kith.keepsPast && actionButton(app, again, {}, "Play again"),
    actionButton(app, toggle, {}, app.seesAll ? "See only what you know" : "See everything"),
  ];
}

/**
 * @param {(world: Access, who: string) => Game} create @param {string} aim
 * @returns {import("../app.js").Panel["mount"]}
 */
export const mountGame = (create, aim) => (app, element) => {
  const who = personSearch(app, app.role === "viewer" ? "Watching" : "Playing as", {
    living: true,
    onchoose: (player) => player && app.choose({ player }),
  });
  const holder = h("fieldset", { class: "game", disabled: app.role === "viewer" });
  /** @type {Game | undefined} */ let game;
  let [playing, ended] = ["", false];
  element.append(
    h(
      "div",
      { class: "row game-bar" },
      hint(aim),
      app.role !== "player" && !app.isVeiled && who.element,
      app.role === "admin" && hostControls(app),
    ),
    holder,
  );
  return {
    async refresh() {
      const { people } = app.scene;
      const id =
        app.player ?? (people.find((/** @type {any} */ one) => one.player) ?? people[0])?.id;
      who.refresh(id);
      if (id && id !== playing) {
        playing = id;
        game = create(accessTo(app), id);
        holder.replaceChildren(game.element);
      }
      await game?.refresh();
      // Each game shows its ending at its top.
      if (game?.hasEnded() && !ended) element.scrollTop = 0;
      ended = game?.hasEnded() ?? false;
    },
  };
};
