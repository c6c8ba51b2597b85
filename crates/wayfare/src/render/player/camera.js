// Which part of the world the canvas shows.

/** Maps world units to CSS pixels. */
class Camera {
  /** @param {Header} header */
  constructor(header) {
    this.home = header.view;
    this.flip = header.yUp ? -1 : 1;
    this.width = 1;
    this.height = 1;
    /** The world point in the middle of the canvas. */
    this.x = 0;
    this.y = 0;
    /** Pixels to a unit, as a multiple of those that fit the whole scene. */
    this.zoom = 1;
    this.scale = 1;
    this.fit();
  }

  /** Shows the whole scene. */
  fit() {
    const [left, top, right, bottom] = this.home;
    [this.x, this.y, this.zoom] = [(left + right) / 2, (top + bottom) / 2, 1];
    this.resize(this.width, this.height);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const [left, top, right, bottom] = this.home;
    [this.width, this.height] = [Math.max(width, 1), Math.max(height, 1)];
    this.scale = 0.9 * this.zoom * Math.min(this.width / (right - left), this.height / (bottom - top));
  }

  /**
   * Drags the picture by some pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= (this.flip * down) / this.scale;
  }

  /**
   * Zooms, and keeps what is at a pixel in its place.
   * @param {number} factor
   * @param {number} column
   * @param {number} row
   */
  zoomAt(factor, column, row) {
    const [right, down] = [column - this.width / 2, row - this.height / 2];
    this.pan(-right, -down);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1e-4), 1e3);
    this.resize(this.width, this.height);
    this.pan(right, down);
  }

  /**
   * @param {number} x
   * @returns {number}
   */
  column(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /**
   * @param {number} y
   * @returns {number}
   */
  row(y) {
    return (y - this.y) * this.scale * this.flip + this.height / 2;
  }
}
