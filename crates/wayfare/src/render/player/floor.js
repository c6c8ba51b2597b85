// The scene's grid, as it is at any tick.

/**
 * @typedef {object} FloorPlan
 * @property {Box} box
 * @property {[number, number]} size Its columns and rows.
 * @property {number[]} runs The shades at tick 0, row by row: each run's length times 8, plus its shade.
 * @property {[number, number, number][]} changes Each one's tick, cell and new shade, in order.
 * @property {Point[]} goals
 * @property {string[]} colors By shade.
 */

/** From this shade on, cells are walls. */
const WALL = 4;
/** The shade of one that went up in the run. */
const BUILT = 5;
/** From cells of so many pixels on, walls have a rim. */
const RIMMED = 6;

class Floor {
  /** @param {FloorPlan} plan */
  constructor(plan) {
    this.plan = plan;
    const [columns, rows] = plan.size;
    this.shades = new Uint8Array(columns * rows);
    let cell = 0;
    for (const run of plan.runs) this.shades.fill(run % 8, cell, (cell += Math.floor(run / 8)));
    /** @type {number[]} The shade that each change so far has replaced. */
    this.replaced = [];

    /** A pixel for each cell. */
    this.picture = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.picture.getContext("2d"));
    const inks = plan.colors.map(Dots.ink);
    const pixels = Uint32Array.from(this.shades, (shade) => inks[shade]);
    this.pen.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), columns), 0, 0);
  }

  /**
   * Makes or undoes changes, up to a tick.
   * @param {number} tick
   * @returns {number} How many are made.
   */
  seek(tick) {
    const { changes } = this.plan;
    const { replaced } = this;
    while (changes[replaced.length]?.[0] <= tick) {
      const [, cell, shade] = changes[replaced.length];
      replaced.push(this.shades[cell]);
      this.#set(cell, shade);
    }
    while (changes[replaced.length - 1]?.[0] > tick) {
      this.#set(changes[replaced.length - 1][1], /** @type {number} */ (replaced.pop()));
    }
    return replaced.length;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {string} rim
   */
  draw(pen, camera, rim) {
    const { box, size } = this.plan;
    const pixels = ((box[2] - box[0]) / size[0]) * camera.scale;
    const corner = [camera.column(box[0]), camera.row(box[1])];
    /** @type {(axis: number, step: number, length: number) => number[]} The first in view, and the end. */
    const inView = (axis, step, length) => {
      const ends = [-corner[axis] / step, (length - corner[axis]) / step];
      return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))].map((end) => Math.min(Math.max(end, 0), size[axis]));
    };
    const [left, right] = inView(0, pixels, camera.width);
    const [top, bottom] = inView(1, pixels * camera.flip, camera.height);

    pen.save();
    pen.transform(pixels, 0, 0, pixels * camera.flip, corner[0], corner[1]);
    pen.imageSmoothingEnabled = pixels < 1;
    const part = /** @type {Box} */ ([left, top, right - left, bottom - top]);
    if (part[2] > 0 && part[3] > 0) pen.drawImage(this.picture, ...part, ...part);
    pen.beginPath();
    pen.rect(0, 0, ...size);
    if (pixels >= RIMMED) this.#traceRims(pen, [left, top, right, bottom]);
    pen.restore();
    pen.strokeStyle = rim;
    pen.lineWidth = 1;
    pen.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Box} cells
   */
  #traceRims(pen, [left, top, right, bottom]) {
    const [columns] = this.plan.size;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const cell = row * columns + column;
        const isWall = this.shades[cell] >= WALL;
        if (column > 0 && isWall !== this.shades[cell - 1] >= WALL) pen.rect(column, row, 0, 1);
        if (row > 0 && isWall !== this.shades[cell - columns] >= WALL) pen.rect(column, row, 1, 0);
      }
    }
  }

  /**
   * @param {number} cell
   * @param {number} shade
   */
  #set(cell, shade) {
    const [columns] = this.plan.size;
    this.shades[cell] = shade;
    this.pen.fillStyle = this.plan.colors[shade];
    this.pen.fillRect(cell % columns, Math.floor(cell / columns), 1, 1);
  }
}
