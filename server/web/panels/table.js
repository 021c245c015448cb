import { createTable } from "../table/table.js";
import { mountGame } from "./game.js";

/** @type {import("../app.js").Panel} */
export default {
  id: "table",
  title: "Table",
  wide: true,
  uses: async (app) => (await app.look("declared"))["recipes.recipes"] > 0,
  mount: mountGame(
    createTable,
    "Put cards together to move the story on, until you reach one of its endings.",
  ),
};
