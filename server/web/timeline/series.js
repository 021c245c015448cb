// A world's census over time. The server stores one for each midnight, which is too few for a young
// world, so for that the hours between are asked for in order, which it serves from one replay.

/** @typedef {Record<string, number>} Census Its figures, and its `t`. */

const DAY = 1440;
const FINE_STEPS = [10, 30, 60, 180, 360, 720];
const FINE_POINTS = 40;
const FINE_PERSON_DAYS = 2000;
const STORED_POINTS = 400;

/** @param {any} summary @param {number} until */
function fineTimes({ earliest, t, people }, until) {
  const step = FINE_STEPS.find((minutes) => (until - earliest) / minutes <= FINE_POINTS);
  /** @type {number[]} */ const times = [];
  if (!step || (people * (until - earliest)) / DAY > FINE_PERSON_DAYS) return times;
  for (let at = (Math.floor(earliest / step) + 1) * step; at < Math.min(t, until); at += step)
    if (at % DAY) times.push(at);
  return times;
}

/**
 * Gives load(summary, until), which resolves to the censuses in time order, each with its `t`. Two
 * worlds that are given one `until` are sampled at the same times.
 * @param {import("./timeline.js").Access} world
 */
export function createSeries(world) {
  /** @type {{key: string, points: Census[]}} */
  let stored = { key: "", points: [] };
  let fine = new Map();
  let latest = stored;

  /** @param {import("../kith.js").Query} query @returns {Promise<Census>} */
  async function censusOf(query) {
    const { t, result } = await world.get("looks/census", query);
    return { t, ...result };
  }

  /** @param {any} summary @param {number} until @param {boolean} [rough] Leaves out those hours. */
  return async function load(summary, until, rough) {
    const { uid, t, inputs } = summary;
    const moment = `${uid} ${t} ${inputs} ${until} ${rough}`;
    if (latest.key === moment) return latest.points;
    const lastDay = Math.floor(Math.min(t, until) / DAY);
    const day = `${uid} ${lastDay}`;
    if (!stored.key.startsWith(uid)) fine = new Map();
    if (stored.key !== day)
      stored = {
        key: day,
        points: (await world.get("censuses", { uid, until, points: STORED_POINTS })).censuses,
      };
    const times = rough ? [] : fineTimes(summary, until);
    for (const at of times) if (!fine.has(at)) fine.set(at, await censusOf({ uid, at }));
    const points = [...stored.points, ...times.map((at) => fine.get(at))];
    if (t <= until) points.push(await censusOf({ uid }));
    latest = { key: moment, points: points.sort((a, b) => a.t - b.t) };
    return latest.points;
  };
}
