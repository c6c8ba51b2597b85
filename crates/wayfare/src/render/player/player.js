// The controls and the clock. The page holds the files of this folder as one script, this one last.

class Player {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("picture"));
    this.scrub = /** @type {HTMLInputElement} */ (element("scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (element("speed"));
    this.camera = new Camera(run.header);
    this.painter = new Painter(this.canvas, run, this.camera);
    this.lastTick = run.header.frames[run.header.frames.length - 1].tick;
    this.tick = 0;
    this.playing = false;
    /** Any sample of the entity whose details show, or -1. */
    this.chosen = -1;
    /** Whether the picture must be drawn again. */
    this.stale = true;
    /** When the last animation frame began, in milliseconds. */
    this.then = performance.now();

    this.scrub.max = String(this.lastTick);
    this.#listenToControls();
    this.#listenToPointer();
    this.#setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.#animate(this.then);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing && this.lastTick > 0;
    this.#seek(playing && this.tick >= this.lastTick ? 0 : Math.round(this.tick));
    element("play").textContent = this.playing ? "Pause" : "Play";
  }

  /** @param {number} tick */
  #seek(tick) {
    this.tick = Math.min(Math.max(tick, 0), this.lastTick);
    this.scrub.value = String(Math.round(this.tick));
    this.stale = true;
  }

  /** @param {number} tick */
  #pauseAt(tick) {
    this.#seek(tick);
    this.#setPlaying(false);
  }

  #listenToControls() {
    const { camera } = this;
    /** @type {Record<string, () => void>} */
    const keys = {
      " ": () => this.#setPlaying(!this.playing),
      ArrowLeft: () => this.#pauseAt(this.tick - 1),
      ArrowRight: () => this.#pauseAt(this.tick + 1),
      "+": () => camera.zoomAt(1.5, camera.width / 2, camera.height / 2),
      "-": () => camera.zoomAt(1 / 1.5, camera.width / 2, camera.height / 2),
      f: () => camera.fit(),
      Escape: () => (this.chosen = -1),
    };
    /** @type {(key: string) => void} */
    const press = (key) => {
      keys[key]();
      this.stale = true;
    };
    addEventListener("keydown", (event) => {
      const taken = event.target === this.speed || (event.key === " " && event.target instanceof HTMLButtonElement);
      if (taken || event.ctrlKey || event.metaKey || event.altKey || !(event.key in keys)) return;
      event.preventDefault();
      press(event.key);
    });
    element("play").addEventListener("click", () => press(" "));
    element("fit").addEventListener("click", () => press("f"));
    this.scrub.addEventListener("input", () => this.#pauseAt(this.scrub.valueAsNumber));
    new ResizeObserver(() => (this.stale = true)).observe(this.canvas);
  }

  #listenToPointer() {
    const { canvas, camera } = this;
    /** @type {Map<number, Point>} Where each pointer that is down was last seen. */
    const down = new Map();
    let dragged = 0;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      down.set(event.pointerId, [event.offsetX, event.offsetY]);
      dragged = 0;
    });
    canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
      const last = down.get(pointerId);
      if (!last) return;
      const other = [...down.values()].find((point) => point !== last);
      if (other) {
        /** @type {(x: number, y: number) => number} */
        const apart = (x, y) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
        camera.zoomAt(apart(offsetX, offsetY) / apart(...last), ...other);
      } else {
        camera.pan(offsetX - last[0], offsetY - last[1]);
      }
      dragged += Math.hypot(offsetX - last[0], offsetY - last[1]);
      down.set(pointerId, [offsetX, offsetY]);
      this.stale = true;
    });
    canvas.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
    canvas.addEventListener("click", (event) => {
      if (dragged < 5) this.chosen = this.painter.pick(event.offsetX, event.offsetY);
      this.stale = true;
    });
    /** @type {(event: WheelEvent) => void} */
    const zoom = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoomAt(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
      this.stale = true;
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  /** @param {number} now In milliseconds. */
  #animate(now) {
    // A hidden tab gets no frames, and should go on from where it was.
    const seconds = Math.min(Math.max(now - this.then, 0) / 1000, 0.25);
    this.then = now;
    if (this.playing) {
      this.#seek(this.tick + seconds * this.run.header.tickRate * Number(this.speed.value));
      if (this.tick >= this.lastTick) this.#setPlaying(false);
    }
    if (this.stale) this.#show();
    this.stale = false;
    requestAnimationFrame((next) => this.#animate(next));
  }

  #show() {
    const { run, tick } = this;
    const { tickRate, frames } = run.header;
    const moment = run.momentAt(tick);
    const { alive, count } = frames[moment.frame];
    this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    this.painter.draw(moment, run.follow(this.chosen, moment.frame));
    showDetails(run, this.chosen, moment);
    const seconds = [tick, this.lastTick].map((ticks) => (ticks / tickRate).toFixed(2)).join(" / ");
    element("clock").textContent = `tick ${Math.round(tick)} · ${seconds} s`;
    const drawn = count < alive ? `, ${count.toLocaleString("en")} drawn` : "";
    element("alive").textContent = `${alive.toLocaleString("en")} alive${drawn}`;
  }
}

inflate(element("samples").textContent ?? "").then((bytes) => {
  /** @type {Header} */
  const header = JSON.parse(element("header").textContent ?? "");
  showLegend(header);
  new Player(new Run(header, bytes));
});
