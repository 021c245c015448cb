// What is in view, as the page's address holds it, so that reload, Back and links work.
import { queryTexts } from "./kith.js";

const DRAG_REST_MS = 300;

/**
 * @typedef {object} View
 * @property {string | null} worldName
 * @property {string | null} panel
 * @property {string | null} selected
 * @property {string | null} region
 * @property {string | null} player
 * @property {number | null} at
 * @property {boolean} seesAll
 */

/** @returns {View} */
export function readAddress() {
  const query = new URLSearchParams(location.search);
  const at = parseFloat(query.get("at") ?? "");
  return {
    worldName: query.get("world"),
    panel: query.get("panel"),
    selected: query.get("person"),
    region: query.get("region"),
    player: query.get("who"),
    at: Number.isFinite(at) ? at : null,
    seesAll: query.get("see") === "all",
  };
}

/** A relative link to a view. @param {Partial<View>} view */
export function addressOf({ worldName, panel, selected, region, player, at, seesAll }) {
  const parts = {
    world: worldName,
    panel,
    person: selected,
    region,
    who: player,
    at,
    see: seesAll ? "all" : null,
  };
  return `?${new URLSearchParams(queryTexts(parts))}`;
}

let timer = 0;

/**
 * `isStep` makes it a step that Back undoes. A drag through the past is one step, however many
 * moments it shows, and is written once it rests, since browsers limit how often an address changes.
 * @param {View} view @param {boolean} isStep
 */
export function writeAddress(view, isStep) {
  const [address, old] = [addressOf(view), readAddress()];
  clearTimeout(timer);
  if (address === addressOf(old)) return;
  if (old.at !== null && view.at !== null && address === addressOf({ ...old, at: view.at }))
    timer = setTimeout(() => history.replaceState(null, "", address), DRAG_REST_MS);
  else history[isStep ? "pushState" : "replaceState"](null, "", address);
}
