// The table of docs/operations/performance.md.

// Per person-day, before any tuning. A faster simulation must not be one that does less.
const UNTUNED = { Actions: 26.5, Meetings: 49.6, Turns: 20.0 };

const figure = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });
const ms = (seconds) => `${figure(seconds * 1000)} ms`;
const s = (seconds) => `${figure(seconds)} s`;
const kb = (bytes) => `${figure(bytes / 1000)} KB`;
const rate = (count) => `${figure(count)}/s`;
const asIs = (milliseconds) => `${figure(milliseconds)} ms`;

const compare = (ours, theirs, unit) =>
  `${(ours / theirs).toFixed(2)}×: ${unit(ours)} against ${unit(theirs)}`;
const atMost = (most, ours, theirs, unit) => [
  compare(ours, theirs, unit),
  `at most ${most}×`,
  ours <= most * theirs,
];
const atLeast = (least, ours, theirs, unit) => [
  compare(ours, theirs, unit),
  `at least ${least}×`,
  ours >= least * theirs,
];

const timesFaster = (least, ours, theirs) => [
  `${ms(ours)}: ${(theirs / ours).toFixed(2)}× faster`,
  `at least ${least}× faster`,
  theirs >= least * ours,
];

const loadOf = (plan) =>
  `${figure(plan.people)} people at speed ${plan.speed}, ${figure(plan["poll-rate"] ?? plan.rate)} polls/s from ` +
  `${figure(plan.pollers)} clients, ${figure(plan.rate)} inputs/s from ${plan.writers}, ${plan.followers} followers`;
const errorsIn = ({ errors }) => Object.values(errors).reduce((total, count) => total + count, 0);
const failures = ({ verified }) =>
  Object.keys(verified)
    .filter((claim) => verified[claim] === "failed")
    .map((claim) => `; verifying the ${claim} failed`)
    .join("");
const waits = (report) =>
  `p99 ${asIs(report.polls.p99)} for polls and ${asIs(report.inputs.p99)} for inputs; ${errorsIn(report)} errors`;

// Each line is its row's name, its words, and a function that gives the result, and perhaps a
// target and whether that is met. It takes the row's figures, and perhaps those of another build.
const LINES = [
  [
    "instructions",
    "Instructions per person-day, 1,000 people",
    ({ each }) => [figure(each), "at most 500,000", each <= 500000],
  ],
  [
    "scale",
    "Time per person-day, 10,000 people against 100",
    (cost) => atMost(3, cost[10000], cost[100], ms),
  ],
  ...[100, 1000, 10000].map((people) => [
    "scale",
    `Time per person-day, ${figure(people)} people`,
    (cost, other) => (other ? timesFaster(4, cost[people], other[people]) : [ms(cost[people])]),
  ]),
  [
    "years",
    "Person-years, 100 people with years of 12 days",
    (years) => [rate(years.rate), "at least 500/s", years.rate >= 500],
  ],
  [
    "scale-100000",
    "Time per person-day, 100,000 people against 1,000",
    (cost) => atMost(3, cost[100000], cost[1000], ms),
  ],
  [
    "modules",
    "Time per person-day, with every module against without",
    ({ everything, reference }) => [compare(everything.seconds, reference.seconds, ms)],
  ],
  ...Object.entries(UNTUNED).map(([what, before]) => [
    "activity",
    `${what} per person-day`,
    ({ [what.toLowerCase()]: count }) => [
      figure(count),
      `within 10% of ${before}`,
      Math.abs(count / before - 1) <= 0.1,
    ],
  ]),
  [
    "year",
    "Time per person-day, day 300 against day 30",
    ({ day30, day300 }) => atMost(1.3, day300, day30, ms),
  ],
  [
    "memory",
    "Peak memory a person, 10,000 people after 30 days",
    ({ bytes }) => [kb(bytes), "at most 16 KB", bytes <= 16000],
  ],
  [
    "loading",
    "Loading 100,000 people, against jansson's parsing",
    ({ kith, jansson }) => atMost(3, kith, jansson, s),
  ],
  [
    "replay",
    "`kith replay`, against `kith run`",
    ({ replay, run }) => atMost(1.15, replay, run, s),
  ],
  ...Object.entries({
    restart: "Restart after a clean stop",
    crash: "Restart after a crash",
    at: "`?at=` within the last week",
  }).map(([key, what]) => [
    "past",
    `${what}, a year old against a week`,
    (past) => atMost(2, past[key].year, past[key].week, s),
  ]),
  ...Object.entries({ chronicle: "One person's chronicle at `min=0.3`", explain: "`explain`" }).map(
    ([key, what]) => [
      "history",
      `${what} after 30 days, 3,000 people against 300`,
      ({ small, large }) => {
        const [result, target, flat] = atMost(2, large[key], small[key], ms);
        return [result, `${target}, and 100 ms`, flat && large[key] <= 0.1];
      },
    ],
  ),
  [
    "history",
    "The history index a person-day, against its budget",
    ({ large }) => atMost(1, large.bytes, 500, (bytes) => `${figure(bytes)} bytes`),
  ],
  [
    "growth",
    "The file's growth a person-day, 40 people, days 200 to 2,000",
    ({ bytes }) => [`${figure(bytes)} bytes`, "under 100 bytes", bytes < 100],
  ],
  ["calls", "Inputs, looks, views and commands that were timed", ({ timed }) => [`${timed}`]],
  ...[64, 256, 1000].map((connections) => [
    "polling",
    `Polling \`/exchanges\` against nginx, ${figure(connections)} connections`,
    ({ rates }) => atLeast(0.8, rates[connections].kith, rates[connections].nginx, rate),
  ]),
  [
    "inputs",
    "Durable inputs from 64 writers, against bare SQLite",
    ({ kith, sqlite }) => atLeast(3, kith, sqlite, rate),
  ],
  [
    "inputs",
    "The same, each with an `Idempotency-Key`",
    ({ keyed, sqlite }) => [compare(keyed, sqlite, rate)],
  ],
  [
    "followers",
    "Memory a follower, 10,000 parked",
    ({ bytes }) => [kb(bytes), "at most 16 KB", bytes <= 16000],
  ],
  [
    "followers",
    "Events dropped or repeated, of three sent to them all",
    ({ wrong, seconds }) => [
      `${wrong}; each reached all within ${ms(seconds)}`,
      "none",
      wrong === 0,
    ],
  ],
  [
    "snapshots",
    "The load during ten snapshots",
    ({ plan, seconds }) => [`${loadOf(plan)}; a snapshot takes ${s(seconds)}`],
  ],
  ...["polls", "inputs"].map((lane) => [
    "snapshots",
    `p99 of ${lane}, during them against between them`,
    (taken) => atMost(3, taken[lane].during, taken[lane].between, asIs),
  ]),
  [
    "worlds",
    "Game days run by two worlds at once, against one",
    ({ one, two }) => atLeast(1.7, two, one, rate),
  ],
  ...["capacity", "capacity-50000"].map((name) => [
    name,
    "Capacity",
    (report) => [
      `${loadOf(report.plan)}: speed ${figure(report.speed)} reached; ${waits(report)}${failures(report)}`,
      "keeps its speed; p99 at most 100 ms; no errors",
      report.ok &&
        report.speed >= 0.98 * report.plan.speed &&
        Math.max(report.polls.p99, report.inputs.p99) <= 100 &&
        !errorsIn(report),
    ],
  ]),
  [
    "soak",
    "Soak at half of that: memory and descriptors in each third",
    ({ bytes, descriptors, ...report }) => [
      `${bytes.map((size) => figure(size / 1e6)).join(", ")} MB; ${descriptors.join(", ")} descriptors; ${waits(report)}`,
      "the last third within 5% of the first",
      [bytes, descriptors].every(([first, , last]) => last <= 1.05 * first),
    ],
  ],
];

function cells(name, judge, taken) {
  if (!taken) return ["not measured", "", "", `\`${name}\``, ""];
  const [result, target, met] = judge(taken.figures, taken.other);
  return [
    taken.other ? `${result}. The other build: ${judge(taken.other)[0]}` : result,
    target ?? "",
    target ? (met ? "yes" : "**no**") : "",
    `\`${name}\``,
    taken.minutes.toFixed(1),
  ];
}

function slowestCalls({ slowest }) {
  const cell = (seconds) => (seconds === undefined ? "" : ms(seconds));
  const line = ({ kind, name, town, way, small, large }) =>
    `| ${kind} \`${name}\` | ${town} | ${way} | ${cell(small)} | ${cell(large)} |`;
  const head = (title) => [
    "",
    `| ${title} | Town | Through | 300 people | 30,000 people |`,
    "|---|---|---|---|---|",
  ];
  return [
    ...head("The slowest calls"),
    ...slowest.calls.map(line),
    ...head("The slowest commands"),
    ...slowest.commands.map(line),
  ];
}

// Of the rows that are named, or of all.
export function table(results, names) {
  const lines = LINES.filter(([name]) => names?.includes(name) ?? true).map(
    ([name, words, judge]) => `| ${[words, ...cells(name, judge, results[name])].join(" | ")} |`,
  );
  const machines = [...new Set(Object.values(results).map(({ machine }) => machine))];
  const head = ["| Measure | Result | Target | Met | Row | Minutes |", "|---|---|---|---|---|---|"];
  const calls = results.calls ? slowestCalls(results.calls.figures) : [];
  return [...head, ...lines, ...calls, "", `Measured on ${machines.join("; ")}.`].join("\n");
}
