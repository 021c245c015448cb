// The colour of the hour, and lanterns after dark.

/** [hour, red, green, blue]: what the daylight is multiplied by. */
const SKY = [
  [0, 84, 98, 158],
  [4.5, 84, 98, 158],
  [6, 236, 190, 184],
  [8, 255, 255, 255],
  [17, 255, 255, 255],
  [19, 246, 186, 150],
  [20.5, 84, 98, 158],
  [24, 84, 98, 158],
];
const LANTERNS_MOST = 150;

/**
 * @param {CanvasRenderingContext2D} context @param {import("./stage.js").Ground["bounds"]} bounds
 * @param {number} hour @param {import("./stage.js").Point[]} awake
 */
export function drawLight(context, { x, y, width, height }, hour, awake) {
  const next = SKY.findIndex(([from]) => from > hour);
  const [before, after] = [SKY[next - 1], SKY[next]];
  const share = (hour - before[0]) / (after[0] - before[0]);
  const [, red, green, blue] = before.map((value, i) => value + (after[i] - value) * share);
  if (blue === 255) return;
  context.globalCompositeOperation = "multiply";
  context.fillStyle = `rgb(${red} ${green} ${blue})`;
  context.fillRect(x, y, width, height);
  context.globalCompositeOperation = "screen";
  for (const lantern of red < 230 ? awake.slice(0, LANTERNS_MOST) : []) {
    const glow = context.createRadialGradient(lantern.x, lantern.y, 0, lantern.x, lantern.y, 2.2);
    glow.addColorStop(0, `rgb(255 190 90 / ${(230 - red) / 400})`);
    glow.addColorStop(1, "rgb(255 190 90 / 0)");
    context.fillStyle = glow;
    context.fillRect(lantern.x - 2.2, lantern.y - 2.2, 4.4, 4.4);
  }
  context.globalCompositeOperation = "source-over";
}
