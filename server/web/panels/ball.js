import { createBall } from "../ball/ball.js";
import { mountGame } from "./game.js";

/** @type {import("../app.js").Panel} */
export default {
  id: "ball",
  title: "Ball",
  wide: true,
  uses: async (app) =>
    (await app.look("declared"))["ball.masks"] > 0 &&
    app.scene.people.some((/** @type {any} */ one) => one.player),
  mount: mountGame(
    createBall,
    "Ask, trade and search your way to the winning ending, before the last dance.",
  ),
};
