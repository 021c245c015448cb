// Panning and zooming a canvas, by mouse, wheel and touch.

/** @typedef {import("./stage.js").Point} Point */

const ZOOM_MOST = 96;
const DRAG_PIXELS = 5;

/** @param {Point} a @param {Point} b */
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class Camera {
  /** The point in the middle, and pixels to a tile. */
  x = 0;
  y = 0;
  zoom = 1;
  #bounds = { x: 0, y: 0, width: 1, height: 1 };
  #fitted = true;
  #dirty = true;

  /** @param {HTMLCanvasElement} canvas @param {(point: Point) => void} onClick */
  constructor(canvas, onClick) {
    this.canvas = canvas;
    let dragged = 0;
    /** Where each pointer that is down was last seen. @type {Map<number, PointerEvent>} */
    const down = new Map();
    canvas.addEventListener("pointerdown", (event) => {
      if (!down.size) dragged = 0;
      down.set(event.pointerId, event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      const last = down.get(event.pointerId);
      if (!last) return;
      const other = [...down.values()].find((one) => one !== last);
      down.set(event.pointerId, event);
      dragged += apart(event, last);
      if (other) this.zoomBy(apart(event, other) / (apart(last, other) || 1), this.pointed(other));
      else if (dragged > DRAG_PIXELS) this.panBy(event.x - last.x, event.y - last.y);
    });
    canvas.addEventListener(
      "click",
      (event) => dragged <= DRAG_PIXELS && onClick(this.pointed(event)),
    );
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoomBy(Math.exp(-event.deltaY / 500), this.pointed(event));
      },
      { passive: false },
    );
    new ResizeObserver(() => {
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      this.#dirty = true;
      if (this.#fitted) this.fit();
    }).observe(canvas);
  }

  get #whole() {
    const { clientWidth, clientHeight } = this.canvas;
    return (
      Math.min(
        clientWidth / this.#bounds.width,
        clientHeight / this.#bounds.height,
        ZOOM_MOST / 2,
      ) || 1
    );
  }

  fit(bounds = this.#bounds) {
    this.#bounds = bounds;
    Object.assign(this, {
      x: bounds.x + bounds.width / 2,
      y: bounds.y + bounds.height / 2,
      zoom: this.#whole,
    });
    this.#fitted = this.#dirty = true;
  }

  /** @param {number} factor @param {Point} [about] The point that stays where it is. */
  zoomBy(factor, about = this) {
    const zoom = Math.max(this.#whole, Math.min(this.zoom * factor, ZOOM_MOST));
    const [dx, dy] = [
      (about.x - this.x) * (this.zoom - zoom),
      (about.y - this.y) * (this.zoom - zoom),
    ];
    this.zoom = zoom;
    this.panBy(dx, dy);
  }

  /** @param {Point} point */
  lookAt({ x, y }, zoom = this.zoom) {
    Object.assign(this, { x, y, zoom });
    this.panBy(0, 0);
  }

  /** In pixels. It stops where the region's edge comes into view. @param {number} dx @param {number} dy */
  panBy(dx, dy) {
    const { x, y, width, height } = this.#bounds;
    /** @param {number} at @param {number} from @param {number} length @param {number} pixels */
    const within = (at, from, length, pixels) => {
      const half = Math.min(pixels / 2 / this.zoom - 1, length / 2);
      return Math.max(from + half, Math.min(at, from + length - half));
    };
    this.x = within(this.x - dx / this.zoom, x, width, this.canvas.clientWidth);
    this.y = within(this.y - dy / this.zoom, y, height, this.canvas.clientHeight);
    this.#fitted = false;
    this.#dirty = true;
  }

  /** Whether it has moved since this was last asked. */
  changed() {
    const dirty = this.#dirty;
    this.#dirty = false;
    return dirty;
  }

  /** @param {MouseEvent} event */
  pointed({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.canvas;
    return {
      x: this.x + (offsetX - clientWidth / 2) / this.zoom,
      y: this.y + (offsetY - clientHeight / 2) / this.zoom,
    };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.x) * this.zoom + this.canvas.clientWidth / 2,
      y: (y - this.y) * this.zoom + this.canvas.clientHeight / 2,
    };
  }

  /** @param {Point} point @param {number} [margin] Tiles beyond the edge that count too. */
  sees({ x, y }, margin = 3) {
    const reach = (/** @type {number} */ pixels) => pixels / 2 / this.zoom + margin;
    return (
      Math.abs(x - this.x) < reach(this.canvas.clientWidth) &&
      Math.abs(y - this.y) < reach(this.canvas.clientHeight)
    );
  }

  /**
   * Clears the canvas, and has it drawn on in tiles.
   * @param {CanvasRenderingContext2D} context @param {string} backdrop
   */
  begin(context, backdrop) {
    const origin = this.toScreen({ x: 0, y: 0 });
    this.end(context);
    context.fillStyle = backdrop;
    context.fillRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    context.transform(this.zoom, 0, 0, this.zoom, origin.x, origin.y);
  }

  /** Back to pixels. @param {CanvasRenderingContext2D} context */
  end(context) {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  }
}
