// `make bench` and `make soak`: takes the measures that are named, or all of them, and rewrites the
// table and the plot of docs/operations/performance.md. results.json keeps the figures of the others.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import * as ageing from "./ageing.js";
import { calls } from "./calls.js";
import * as clients from "./clients.js";
import { plot } from "./plot.js";
import * as simulation from "./simulation.js";
import { FULL_MINUTES, soak } from "./soak.js";
import { table } from "./table.js";
import * as throughput from "./throughput.js";
import { now, small, withBuild } from "./tools.js";

const [RESULTS, PAGE, PLOT] = [
  "tests/bench/results.json",
  "docs/operations/performance.md",
  "docs/operations/cost.svg",
];
const TABLE = /(?<=<!-- table -->\n).*(?=<!-- end -->)/s;

const groups = {
  counted: { ...simulation.counted, ...ageing.counted },
  timed: { ...throughput.timed, ...clients.timed, ...simulation.timed, ...ageing.timed, calls },
  long: simulation.long,
};
const minutes = Number(process.env.MINUTES || FULL_MINUTES);
const measures = Object.assign({ soak: () => soak(minutes) }, ...Object.values(groups));

const words = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const asked = words.flatMap((word) =>
  Object.hasOwn(groups, word) ? Object.keys(groups[word]) : word,
);
const unknown = asked.find((name) => !Object.hasOwn(measures, name));
if (unknown || !(minutes > 0)) {
  const known = Object.keys({ ...groups, ...measures }).join(" ");
  console.error(
    unknown ? `There is no row "${unknown}". There are: ${known}` : "MINUTES must be above 0.",
  );
  process.exit(2);
}

// It reads the file afresh, since another run may be taking other rows.
function publish(name, result) {
  const results = { ...JSON.parse(readFileSync(RESULTS)), [name]: result };
  writeFileSync(RESULTS, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(TABLE, () => `${table(results)}\n`),
  );
  const costs = { ...results["scale-100000"]?.figures, ...results.scale?.figures };
  writeFileSync(
    PLOT,
    plot(Object.entries(costs).map(([people, seconds]) => [people, 1000 * seconds])),
  );
}

const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
const isTrial = small || minutes !== FULL_MINUTES || process.env.TOWN || process.env.DRY;
const taken = {};
for (const name of asked) {
  console.error(`Measuring ${name}`);
  const began = now();
  const figures = await measures[name]();
  taken[name] = { machine, minutes: (now() - began) / 60, figures };
  if (!isTrial) publish(name, taken[name]);
  // Another build may have neither the program that draws the calls nor a history index.
  if (process.env.AGAINST && !["calls", "history"].includes(name))
    taken[name].other = await withBuild(process.env.AGAINST, measures[name]);
}
console.log(
  `\n${table(taken, asked)}\n\n${isTrial ? "This was a trial: nothing is written." : `Written to ${PAGE}.`}`,
);
