// Time per person-day against population, as SVG.
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 320, 70, 590, 50, 260];
export const POPULATIONS = [100, 1000, 10000, 100000];

const label = (x, y, text, anchor = "middle") =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${text}</text>`;

// Points are [people, milliseconds].
export function plot(points) {
  const most = Math.max(...points.map(([, cost]) => cost));
  const step =
    [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10].find((size) => 5 * size > most) ?? most / 4;
  const x = (people) =>
    Math.round(LEFT + 30 + ((Math.log10(people) - 2) / 3) * (RIGHT - LEFT - 60));
  const y = (cost) => Math.round(BOTTOM - (cost / (5 * step)) * (BOTTOM - TOP));
  const ticks = [0, 1, 2, 3, 4, 5].map((n) => Number((n * step).toPrecision(2)));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" fill="#222">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    label(WIDTH / 2, 24, "Processor milliseconds per person-day, days 5 to 10"),
    ...ticks.map(
      (tick) =>
        `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#ddd"/>${label(LEFT - 8, y(tick) + 4, tick, "end")}`,
    ),
    ...POPULATIONS.map((people) => label(x(people), BOTTOM + 20, people.toLocaleString("en"))),
    label(WIDTH / 2, BOTTOM + 44, "People, on a logarithmic scale"),
    `<polyline points="${points.map(([people, cost]) => `${x(people)},${y(cost)}`).join(" ")}" fill="none" stroke="#26a" stroke-width="2"/>`,
    ...points.map(
      ([people, cost]) =>
        `<circle cx="${x(people)}" cy="${y(cost)}" r="4" fill="#26a"/>${label(x(people), y(cost) - 10, cost.toPrecision(2))}`,
    ),
    "</svg>\n",
  ].join("\n");
}
