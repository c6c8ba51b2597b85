// Draws a crowd by writing pixels, which takes a fraction of the time of a canvas call for each.

class Dots {
  /**
   * @param {number} width In device pixels.
   * @param {number} height
   */
  constructor(width, height) {
    this.layer = new OffscreenCanvas(width, height);
    this.pen = /** @type {OffscreenCanvasRenderingContext2D} */ (this.layer.getContext("2d"));
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.width = width;
    this.height = height;
    this.ratio = devicePixelRatio;
  }

  /**
   * @param {string} color As #rrggbb.
   * @returns {number} One opaque pixel.
   */
  static ink(color) {
    const channels = [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
    return new Uint32Array(new Uint8Array([...channels, 255]).buffer)[0];
  }

  /**
   * Adds a square, in CSS pixels.
   * @param {number} column
   * @param {number} row
   * @param {number} size
   * @param {number} ink
   */
  add(column, row, size, ink) {
    const { width, height, pixels, ratio } = this;
    const side = Math.round(size * ratio);
    const left = Math.round(column * ratio - side / 2);
    const top = Math.round(row * ratio - side / 2);
    for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++) pixels[y * width + x] = ink;
    }
  }

  /**
   * Draws the squares that were added, and forgets them.
   * @param {CanvasRenderingContext2D} pen
   */
  flush(pen) {
    this.pen.putImageData(this.image, 0, 0);
    pen.drawImage(this.layer, 0, 0, this.width / this.ratio, this.height / this.ratio);
    this.pixels.fill(0);
  }
}
