// Which tick shows. At rest it is always one that was recorded.

class Clock {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.frames = run.header.frames;
    this.lastTick = this.frames[this.frames.length - 1].tick;
    this.tick = 0;
    this.playing = false;
    this.scrub = /** @type {HTMLInputElement} */ (element("scrub"));
    this.scrub.max = String(this.lastTick);
    this.scrub.addEventListener("input", () => {
      // A screen reader moves a slider by one, which must not snap back.
      const change = this.scrub.valueAsNumber - this.tick;
      if (Math.abs(change) === 1) this.step(change);
      else this.pauseAt(this.scrub.valueAsNumber);
      this.show(run.momentAt(this.tick));
    });
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing && this.lastTick > 0;
    this.tick = playing && this.tick >= this.lastTick ? 0 : this.frames[this.run.momentAt(this.tick).frame].tick;
    element("play").textContent = this.playing ? "Pause" : "Play";
  }

  /** @param {number} tick It stops at the last recorded one up to there. */
  pauseAt(tick) {
    this.tick = Math.min(Math.max(tick, 0), this.lastTick);
    this.setPlaying(false);
  }

  /** @param {number} frames */
  step(frames) {
    const frame = this.run.momentAt(this.tick).frame + frames;
    this.pauseAt(this.frames[frame]?.tick ?? this.tick);
  }

  /** @param {number} seconds Of the run. */
  advance(seconds) {
    if (!this.playing) return;
    this.tick += seconds * this.run.header.tickRate;
    if (this.tick >= this.lastTick) this.pauseAt(this.lastTick);
  }

  /** @param {Moment} moment */
  show({ frame }) {
    const { tick } = this.frames[frame];
    const [now, end] = [tick, this.lastTick].map((ticks) => (ticks / this.run.header.tickRate).toFixed(2));
    element("clock").textContent = `tick ${tick} · ${now} / ${end} s`;
    this.scrub.value = String(Math.floor(this.tick));
    this.scrub.setAttribute("aria-valuetext", `tick ${tick}, ${now} of ${end} seconds`);
  }
}
