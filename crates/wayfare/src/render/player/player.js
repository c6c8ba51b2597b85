// What is shown and who is chosen. The page holds the files of this folder as one script, this one last.

class Player {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("picture"));
    this.speed = /** @type {HTMLSelectElement} */ (element("speed"));
    this.camera = new Camera(run.header);
    this.painter = new Painter(this.canvas, run, this.camera);
    this.clock = new Clock(run);
    /** Any sample of the entity whose details show, or -1. */
    this.chosen = -1;
    /** Whether the view keeps that entity in its middle. */
    this.following = false;
    /** Whether the picture must be drawn again, though its tick is the same. */
    this.stale = true;
    this.shownTick = 0;
    /** When the last animation frame began, in milliseconds. */
    this.then = performance.now();

    listenToControls(this);
    listenToPointer(this);
    new ResizeObserver(() => (this.stale = true)).observe(this.canvas);
    this.clock.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.#animate(this.then);
  }

  /** @param {number} sample Or -1 for nobody. */
  choose(sample) {
    if (sample < 0 && element("details").contains(document.activeElement)) this.canvas.focus();
    this.chosen = sample;
    this.setFollowing(this.following);
    element("panels").scrollTop = 0;
    const facts = sample < 0 ? [] : factsOf(this.run, sample, this.run.momentAt(this.clock.tick).frame);
    element("said").textContent = sample < 0 ? "" : [nameOf(this.run, sample), ...facts.map((fact) => fact.join(" "))].join(", ");
  }

  chooseMiddle() {
    this.choose(this.painter.pick(this.camera.width / 2, this.camera.height / 2, Infinity));
  }

  /** @param {number} way 1 or -1, through the living by spawner and index. */
  chooseNext(way) {
    const { frame } = this.run.momentAt(this.clock.tick);
    const [first, count] = [this.run.starts[frame], this.run.header.frames[frame].count];
    if (count === 0) return;
    const now = this.run.follow(this.chosen, frame);
    const sample = first + ((now < 0 ? Math.min(way, 0) : now - first + way) + count) % count;
    this.choose(sample);
    if (!this.painter.drawn.some((at) => at.sample === sample)) this.#centre(sample, 0);
  }

  /** @param {boolean} following */
  setFollowing(following) {
    this.following = following && this.chosen >= 0;
    element("follow").setAttribute("aria-pressed", String(this.following));
    this.stale = true;
  }

  /**
   * Drags the picture by some pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.camera.pan(right, down);
    this.setFollowing(false);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.camera.zoomAt(factor, this.camera.width / 2, this.camera.height / 2);
  }

  fit() {
    this.camera.fit();
    this.setFollowing(false);
  }

  show() {
    const { run, camera } = this;
    const moment = run.momentAt(this.clock.tick);
    const { alive, count } = run.header.frames[moment.frame];
    const selected = run.follow(this.chosen, moment.frame);
    if (this.following && selected >= 0) this.#centre(selected, moment.blend);
    camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    this.painter.draw(moment, selected);
    showDetails(run, this.chosen, moment.frame);
    this.clock.show(moment);
    const drawn = count < alive ? `, ${count.toLocaleString("en")} drawn` : "";
    element("alive").textContent = `${alive.toLocaleString("en")} alive${drawn}`;
    [this.stale, this.shownTick] = [false, this.clock.tick];
  }

  /**
   * @param {number} sample
   * @param {number} blend
   */
  #centre(sample, blend) {
    const { run, camera } = this;
    [camera.x, camera.y] = [run.x, run.y].map((axis) => run.place(axis, sample, blend));
  }

  /** @param {number} now In milliseconds. */
  #animate(now) {
    // A hidden tab gets no frames, and should go on from where it was.
    this.clock.advance(Math.min(Math.max(now - this.then, 0) / 1000, 0.25) * Number(this.speed.value));
    this.then = now;
    if (this.stale || this.clock.tick !== this.shownTick) this.show();
    requestAnimationFrame((next) => this.#animate(next));
  }
}

inflate(element("samples").textContent ?? "").then((bytes) => {
  /** @type {Header} */
  const header = JSON.parse(element("header").textContent ?? "");
  showPanels(header);
  new Player(new Run(header, bytes));
});
