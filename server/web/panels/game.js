// A game that one person plays in the whole width of the page.
import { h, labelled } from "../dom.js";
import { offerPeople } from "./parts.js";
import { playAs } from "./play.js";

/**
 * What a game needs of a world. Paths are below /v1/worlds/{name}/. Only the `admin` may move its
 * clock or fork it.
 * @typedef {{admin: boolean, get(path: string, query?: import("../kith.js").Query): Promise<any>, post(path: string, body: unknown): Promise<any>}} Access
 */

/**
 * @param {(world: Access, who: string) => {element: Element, refresh(): unknown}} create
 * @returns {import("../app.js").Panel["mount"]}
 */
export const mountGame = (create) => (app, element) => {
  const who = h("select", { onchange: () => playAs(app, who.value) });
  const holder = h("fieldset", { class: "game", disabled: app.role === "viewer" });
  /** @type {Access} */
  const world = {
    admin: app.role === "admin",
    get: (path, query) => app.read(path, query),
    post: (path, body) => app.send(path, body).finally(() => void app.choose()),
  };
  /** @type {ReturnType<typeof create> | undefined} */ let game;
  let playing = "";
  element.append(
    h(
      "div",
      { class: "row narrow", hidden: app.role === "player" },
      labelled(app.role === "viewer" ? "Watching" : "Playing as", who),
    ),
    holder,
  );
  return {
    refresh() {
      offerPeople(
        app,
        who,
        undefined,
        app.player ?? app.scene.people.find((/** @type {any} */ one) => one.player)?.id,
      );
      if (who.value !== playing) {
        playing = who.value;
        game = create(world, playing);
        holder.replaceChildren(game.element);
      }
      return game?.refresh();
    },
  };
};
