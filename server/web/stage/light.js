// The colour of the hour, and lanterns after dark. Both are painted on a small sheet, by which the
// picture is then multiplied, so a lantern gives things their colours back and never hides them.

const MOON = [148, 164, 222];
/** [hour, red, green, blue] */
const SKY = [
  [0, ...MOON],
  [4.5, ...MOON],
  [6, 244, 208, 204],
  [8, 255, 255, 255],
  [17, 255, 255, 255],
  [19, 252, 206, 168],
  [20.5, ...MOON],
  [24, ...MOON],
];
const LANTERNS_MOST = 300;
const LANTERN_TILES = 3.2;
/** Pixels of the canvas to one of the sheet. */
const COARSE = 6;

const sheet = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/**
 * In pixels.
 * @param {CanvasRenderingContext2D} context @param {import("./camera.js").Camera} camera
 * @param {number} hour @param {import("./stage.js").Point[]} lanterns
 */
export function drawLight(context, camera, hour, lanterns) {
  const next = SKY.findIndex(([from]) => from > hour);
  const [before, after] = [SKY[next - 1], SKY[next]];
  const share = (hour - before[0]) / (after[0] - before[0]);
  const [, red, green, blue] = before.map((value, i) => value + (after[i] - value) * share);
  if (blue === 255) return;
  const { clientWidth: width, clientHeight: height } = context.canvas;
  Object.assign(sheet.canvas, {
    width: Math.ceil(width / COARSE),
    height: Math.ceil(height / COARSE),
  });
  sheet.scale(sheet.canvas.width / width, sheet.canvas.height / height);
  sheet.fillStyle = `rgb(${red} ${green} ${blue})`;
  sheet.fillRect(0, 0, width, height);
  const dark = (240 - red) / (240 - MOON[0]);
  const reach = LANTERN_TILES * camera.zoom;
  for (const lantern of dark > 0 ? lanterns.slice(0, LANTERNS_MOST) : []) {
    const { x, y } = camera.toScreen(lantern);
    const glow = sheet.createRadialGradient(x, y, reach / 6, x, y, reach);
    glow.addColorStop(0, `rgb(255 230 170 / ${dark})`);
    glow.addColorStop(1, "rgb(255 200 140 / 0)");
    sheet.fillStyle = glow;
    sheet.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
  }
  context.globalCompositeOperation = "multiply";
  context.drawImage(sheet.canvas, 0, 0, width, height);
  context.globalCompositeOperation = "source-over";
}
