import { LocalWorld } from "./local.js";
import { Runner } from "./runner.js";

export { Kith, Problem, World } from "./kith.js";

/**
 * @param {string | Uint8Array | object} source
 * @param {import("./runner.js").Options & {name?: string}} [options]
 */
export async function open(source, options = {}) {
  return new LocalWorld(await Runner.open(options.name || "local", source, options));
}
