// Whether memory and descriptors stay flat at half of the stated capacity.
import { setTimeout as sleep } from "node:timers/promises";
import { CAPACITY } from "./clients.js";
import { DAY, load, median, scratchWorld, sized, withServer } from "./tools.js";

export const FULL_MINUTES = 9;
const SAMPLES = 60;

// A new town grows until people's lists of acquaintances and memories fill, so it is aged first.
const AGE = sized(10, 1) * DAY;

export function soak(minutes) {
  const halved = Object.entries(CAPACITY).map(([name, value]) => [name, value / 2]);
  const plan = { ...Object.fromEntries(halved), people: CAPACITY.people, advance: AGE };
  return withServer(async (server) => {
    const loading = load(server, { ...plan, seconds: 60 * minutes + 1, "no-replay": true });
    await Promise.race([scratchWorld(server), loading]);
    const samples = [];
    while (samples.length < SAMPLES) {
      await Promise.race([sleep((60000 * minutes) / SAMPLES), loading]);
      const [bytes, descriptors] = [server.residentBytes, server.descriptors];
      if (samples.push({ bytes, descriptors }) % 4 === 0)
        console.error(`  ${(bytes / 1e6).toFixed(1)} MB, ${descriptors} descriptors`);
    }
    const { errors, polls, inputs } = await loading;
    const thirds = (key) =>
      [0, 1, 2].map((n) =>
        median(samples.slice((n * SAMPLES) / 3, ((n + 1) * SAMPLES) / 3).map((one) => one[key])),
      );
    return {
      plan,
      minutes,
      bytes: thirds("bytes"),
      descriptors: thirds("descriptors"),
      errors,
      polls,
      inputs,
    };
  });
}
