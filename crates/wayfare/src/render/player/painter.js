// Draws one moment of the run on the canvas.

/** With more entities than this in a frame there are no trails. */
const MOST_TRAILS = 400;
/** With more entities than this in view, the small ones are plain dots. */
const MOST_SHAPES = 2000;
/** Half the length of a leading entity that has no size, in pixels. */
const LARGE_DART = 10;
const TRAIL_SECONDS = 0.4;

/** @typedef {{sample: number, column: number, row: number}} Shown A sample, and its pixel. */

class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   * @param {Camera} camera
   */
  constructor(canvas, run, camera) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.run = run;
    this.camera = camera;
    this.colors = run.header.colors;
    /** The scenery, kept until the camera moves or the floor or the network changes. */
    this.backdrop = document.createElement("canvas");
    this.backdropView = "";
    this.floor = run.header.floor && new Floor(run.header.floor);
    this.peak = run.header.frames.reduce((most, frame) => Math.max(most, frame.count), 1);
    this.dots = new Dots(1, 1);
    this.inks = run.header.groups.map(({ color }) => Dots.ink(color));
    /** @type {Shown[]} Those in view when last drawn. */
    this.shown = [];
    /** @type {Shown[]} The same, from the bottom to the top. */
    this.drawn = [];
    /** Half the length of an entity that has no size, in pixels. */
    this.dart = 1;
  }

  /**
   * @param {Moment} moment
   * @param {number} selected A sample of the moment's frame, or -1.
   */
  draw(moment, selected) {
    const { pen, run, camera } = this;
    this.#drawBackdrop(moment);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.lineJoin = pen.lineCap = "round";
    this.#drawGates(moment);
    this.#findShown(moment);

    if (run.glides && run.header.frames[moment.frame].count <= MOST_TRAILS) {
      pen.globalAlpha = 0.35;
      pen.lineWidth = 2;
      for (const { sample } of this.shown) this.#drawTrail(sample, moment, TRAIL_SECONDS);
      pen.globalAlpha = 1;
    }
    if (run.glides && selected >= 0) {
      pen.lineWidth = 1.5;
      this.#drawTrail(selected, moment, Infinity);
    }

    // On a phone, darts of the full size would hide each other.
    const room = Math.min((camera.width * camera.zoom) / 600, 1);
    const dart = Math.max(Math.min((110 * Math.sqrt(camera.zoom)) / Math.sqrt(this.peak), 7) * room, 2);
    this.dart = dart;
    let current = -1;
    for (const { sample, column, row } of this.#drawCrowd(dart)) {
      const group = run.header.groups[run.group[sample]];
      if (current !== run.group[sample]) pen.fillStyle = group.color;
      current = run.group[sample];
      this.#drawEntity(group, sample, column, row);
    }

    this.#drawHits(moment);

    const chosen = this.shown.find(({ sample }) => sample === selected);
    if (chosen) {
      pen.strokeStyle = "white";
      pen.beginPath();
      pen.lineWidth = 1.5;
      pen.arc(chosen.column, chosen.row, this.#radius(run.header.groups[run.group[selected]], selected) + 6, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /**
   * The sample that is on top at a pixel, or else the nearest within some pixels, or -1.
   * @param {number} column
   * @param {number} row
   * @param {number} within
   * @returns {number}
   */
  pick(column, row, within = 16) {
    let nearest = -1;
    for (const at of this.drawn.toReversed()) {
      const group = this.run.header.groups[this.run.group[at.sample]];
      const [x, y] = [Math.abs(at.column - column), Math.abs(at.row - row)];
      const [width, height] = group.size.map((side) => side * this.camera.scale);
      const gap = group.shape === "box" ? Math.max(x - width / 2, y - height / 2) : Math.hypot(x, y) - this.#radius(group, at.sample);
      if (gap <= 0) return at.sample;
      if (gap < within) [nearest, within] = [at.sample, gap];
    }
    return nearest;
  }

  /**
   * Half the length at which an entity is drawn, in pixels.
   * @param {Group} group
   * @param {number} sample
   * @returns {number}
   */
  #radius(group, sample) {
    const dart = group.leads ? LARGE_DART : this.dart;
    return group.shape === "dart" ? dart : Math.max(this.#reach(sample), dart / 2, 2);
  }

  /**
   * Half the longer side of an entity's body, in pixels.
   * @param {number} sample
   * @returns {number}
   */
  #reach(sample) {
    const { size } = this.run.header.groups[this.run.group[sample]];
    return (Math.max(size[0], size[1]) * this.camera.scale) / 2;
  }

  /** @param {Moment} moment */
  #findShown({ frame, blend }) {
    const { run, camera } = this;
    this.shown = [];
    const leaders = [];
    for (let sample = run.starts[frame]; sample < run.starts[frame + 1]; sample++) {
      const column = camera.column(run.place(run.x, sample, blend));
      const row = camera.row(run.place(run.y, sample, blend));
      const margin = this.#reach(sample) + 10;
      if (column > -margin && column < camera.width + margin && row > -margin && row < camera.height + margin) {
        if (run.header.groups[run.group[sample]].leads) leaders.push({ sample, column, row });
        else this.shown.push({ sample, column, row });
      }
    }
    this.shown.push(...leaders);
  }

  /**
   * Draws the small entities as dots, if too many are in view.
   * @param {number} dart Half the length of an entity that has no size.
   * @returns {Shown[]} Those that are still to be drawn.
   */
  #drawCrowd(dart) {
    this.drawn = this.shown;
    if (this.shown.length <= MOST_SHAPES) return this.shown;
    const { run, pen } = this;
    const { width, height } = pen.canvas;
    if (this.dots.width !== width || this.dots.height !== height) this.dots = new Dots(width, height);
    const waiting = Dots.ink(this.colors.waiting);
    const [small, rest] = [[], []];
    for (const at of this.shown) {
      const group = run.group[at.sample];
      const reach = this.#reach(at.sample);
      const ink = run.flags[at.sample] & WAITING ? waiting : this.inks[group];
      const isDot = reach <= 4 && !run.header.groups[group].leads;
      (isDot ? small : rest).push(at);
      if (isDot) this.dots.add(at.column, at.row, Math.max(1.6 * reach, dart), ink);
    }
    this.drawn = small.concat(rest);
    this.dots.flush(pen);
    return rest;
  }

  /**
   * @param {Group} group
   * @param {number} sample
   * @param {number} column
   * @param {number} row
   */
  #drawEntity(group, sample, column, row) {
    const { pen, run, camera } = this;
    const radius = this.#radius(group, sample);
    const angle = (camera.flip * run.degrees[sample] * Math.PI) / 180;
    if (group.shape === "dart") return this.#drawDart(column, row, angle, radius);

    let inner = radius;
    pen.beginPath();
    if (group.shape === "disc") {
      pen.arc(column, row, radius, 0, 2 * Math.PI);
    } else {
      const [width, height] = group.size.map((side) => Math.max(side * camera.scale, 4));
      pen.rect(column - width / 2, row - height / 2, width, height);
      inner = Math.min(width, height) / 2;
    }
    pen.fill();
    if (run.flags[sample] & WAITING) {
      pen.strokeStyle = this.colors.waiting;
      pen.lineWidth = Math.max(radius * 0.3, 1.5);
      pen.beginPath();
      pen.arc(column, row, radius * 0.95, 0, 2 * Math.PI);
      pen.stroke();
    }
    if (inner >= 3.5) {
      pen.fillStyle = this.colors.background;
      this.#drawDart(column, row, angle, inner * 0.6);
      pen.fillStyle = group.color;
    }
  }

  /**
   * @param {number} column
   * @param {number} row
   * @param {number} angle
   * @param {number} radius
   */
  #drawDart(column, row, angle, radius) {
    const { pen } = this;
    const [x, y] = [radius * Math.cos(angle), radius * Math.sin(angle)];
    pen.beginPath();
    pen.moveTo(column + x, row + y);
    pen.lineTo(column - 0.8 * x - 0.75 * y, row - 0.8 * y + 0.75 * x);
    pen.lineTo(column - 0.4 * x, row - 0.4 * y);
    pen.lineTo(column - 0.8 * x + 0.75 * y, row - 0.8 * y - 0.75 * x);
    pen.fill();
  }

  /**
   * @param {number} sample
   * @param {Moment} moment
   * @param {number} seconds
   */
  #drawTrail(sample, { frame, blend }, seconds) {
    const { pen, run, camera } = this;
    const { frames, tickRate, groups } = run.header;
    /** @type {(index: number) => number} */
    const span = (index) => (frames[index + 1]?.tick ?? Infinity) - frames[index].tick;
    const since = frames[frame].tick + (blend && blend * span(frame)) - seconds * tickRate;
    /** @type {(at: number, share: number) => Point} */
    const pixel = (at, share) => [camera.column(run.place(run.x, at, share)), camera.row(run.place(run.y, at, share))];

    pen.strokeStyle = groups[run.group[sample]].color;
    pen.beginPath();
    pen.moveTo(...pixel(sample, blend));
    for (; sample >= 0; sample = run.before[sample], frame--) {
      pen.lineTo(...pixel(sample, frames[frame].tick < since ? (since - frames[frame].tick) / span(frame) : 0));
      if (frames[frame].tick <= since) break;
      if (run.flags[sample] & JUMPED) pen.moveTo(...pixel(run.before[sample], 0));
    }
    pen.stroke();
  }

  /** @param {Moment} moment */
  #drawHits({ tick }) {
    const { pen, camera } = this;
    const { hits, hitTicks, unit } = this.run.header;
    pen.strokeStyle = this.colors.hit;
    for (const [struck, x, y] of hits) {
      const age = (tick - struck) / hitTicks;
      if (age < 0) break;
      if (age >= 1) continue;
      pen.lineWidth = 3 * (1 - age);
      pen.beginPath();
      pen.arc(camera.column(x * unit), camera.row(y * unit), 3 + 8 * age, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /** @param {Moment} moment */
  #drawGates({ frame }) {
    const { pen, camera } = this;
    const { header } = this.run;
    const reach = (0.7 * roadWidth(header, camera)) / camera.scale;
    pen.strokeStyle = this.colors.waiting;
    pen.lineWidth = 3;
    for (const gate of header.frames[frame].closed) {
      const [[x, y], across] = header.gates[gate];
      pen.beginPath();
      for (const way of [-reach, reach]) pen.lineTo(camera.column(x + across[0] * way), camera.row(y + across[1] * way));
      pen.stroke();
    }
  }

  /** @param {Moment} moment */
  #drawBackdrop({ tick }) {
    const { pen, backdrop, camera } = this;
    const rebuilt = this.run.header.rebuilt.findLast((at) => at <= tick);
    const view = [camera.x, camera.y, camera.scale, camera.width, camera.height, devicePixelRatio, this.floor?.seek(tick), rebuilt].join();
    if (view !== this.backdropView) {
      this.backdropView = view;
      backdrop.width = pen.canvas.width = Math.ceil(camera.width * devicePixelRatio);
      backdrop.height = pen.canvas.height = Math.ceil(camera.height * devicePixelRatio);
      const behind = /** @type {CanvasRenderingContext2D} */ (backdrop.getContext("2d", { alpha: false }));
      behind.scale(devicePixelRatio, devicePixelRatio);
      drawScenery(behind, this.run.header, camera, this.floor, tick);
    }
    pen.resetTransform();
    pen.drawImage(backdrop, 0, 0);
  }
}
