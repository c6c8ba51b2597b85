// The recorded run: unpacks what pack.rs wrote, and says where everyone is at any tick.

/**
 * @typedef {object} Group The entities of one spawner.
 * @property {string} name
 * @property {string} color
 * @property {"dart" | "disc" | "box"} shape
 * @property {boolean} leads Whether they are few, and so drawn large and on top.
 * @property {[number, number]} size The full width and height.
 *
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Box The least x and y, then the greatest.
 * @typedef {Record<number, [number, number]>} Spans By place in a list: the ticks at which a thing comes and goes.
 *
 * @typedef {object} Header
 * @property {string} title
 * @property {string | null} note What was left out, if anything.
 * @property {number} tickRate
 * @property {number} unit What 1 means in a packed position.
 * @property {boolean} yUp
 * @property {Box} view
 * @property {{tick: number, alive: number, count: number, closed: number[]}[]} frames
 * @property {Group[]} groups
 * @property {[number, number, number][]} hits Each one's tick and packed place, in order.
 * @property {number} hitTicks For how long a hit shows.
 * @property {{name: string, color: string, shape: string}[]} legend
 * @property {Point[][]} paths
 * @property {Spans} pathTicks
 * @property {Point[][]} routes
 * @property {Box[]} blocks
 * @property {Box[]} arenas
 * @property {number} roadWidth The least width of a road, in pixels.
 * @property {number} breadth How wide a road must be to hold everyone on it, in units.
 * @property {[Point, Point][]} gates Each place, and the unit vector across the road there.
 * @property {Point[]} merges
 * @property {Spans} mergeTicks
 * @property {number[]} rebuilt The ticks at which the network changes.
 * @property {FloorPlan | null} floor
 * @property {Record<string, string>} colors
 *
 * @typedef {object} Moment A tick, as a recorded frame and a share of the way to the next.
 * @property {number} tick
 * @property {number} frame
 * @property {number} blend
 */

const WAITING = 1;
const JUMPED = 2;
/** Between frames that are more seconds apart, a straight line may be far from where anyone went. */
const LONGEST_GLIDE = 0.15;

/** Every sample of every frame, in columns. A sample is one entity in one frame. */
class Run {
  /**
   * @param {Header} header
   * @param {Uint8Array} bytes
   */
  constructor(header, bytes) {
    this.header = header;
    const stride = header.frames[1]?.tick ?? 1;
    /** Whether an entity may be drawn between two frames, and its trail through them. */
    this.glides = stride === 1 || stride <= LONGEST_GLIDE * header.tickRate;
    /** Where each frame's samples start, and where the last one's end. */
    this.starts = [0];
    for (const { count } of header.frames) this.starts.push(this.starts[this.starts.length - 1] + count);
    const total = this.starts[header.frames.length];
    const read = numbersIn(bytes);

    /** The same entity's sample in the frame before, or -1. */
    this.before = new Int32Array(total).fill(-1);
    /** The same entity's sample in the frame after, or -1. */
    this.after = new Int32Array(total).fill(-1);
    for (let frame = 0; frame < header.frames.length; frame++) {
      let earlier = this.starts[Math.max(frame - 1, 0)] - 1;
      for (let i = this.starts[frame]; i < this.starts[frame + 1]; i++) {
        const gap = read();
        if (gap === 0) continue;
        earlier += gap;
        this.before[i] = earlier;
        this.after[earlier] = i;
      }
    }

    this.group = this.#column(new Uint32Array(total), read, false);
    this.index = this.#column(new Float64Array(total), read, false);
    this.x = this.#column(new Float64Array(total), read, true);
    this.y = this.#column(new Float64Array(total), read, true);
    this.speed = this.#column(new Float64Array(total), read, false);
    this.degrees = this.#column(new Int16Array(total), read, false);
    this.flags = this.#column(new Uint8Array(total), read, false);
  }

  /**
   * Fills a column from its differences to a guess: see `Column` in pack.rs.
   * @template {Float64Array | Uint32Array | Int16Array | Uint8Array} T
   * @param {T} values
   * @param {() => number} read
   * @param {boolean} moving
   * @returns {T}
   */
  #column(values, read, moving) {
    let newcomer = 0;
    for (let i = 0; i < values.length; i++) {
      const last = this.before[i];
      if (last < 0) values[i] = newcomer += read();
      else if (moving && this.before[last] >= 0) values[i] = 2 * values[last] - values[this.before[last]] + read();
      else values[i] = values[last] + read();
    }
    return values;
  }

  /**
   * @param {number} tick
   * @returns {Moment}
   */
  momentAt(tick) {
    const { frames } = this.header;
    const next = frames.findIndex((frame) => frame.tick > tick);
    if (next < 0) return { tick, frame: frames.length - 1, blend: 0 };
    const from = frames[next - 1].tick;
    if (!this.glides) return { tick: from, frame: next - 1, blend: 0 };
    return { tick, frame: next - 1, blend: (tick - from) / (frames[next].tick - from) };
  }

  /**
   * See `in_digits` in pack.rs.
   * @param {number} sample
   * @returns {number}
   */
  speedOf(sample) {
    const code = this.speed[sample];
    return code && (1000 + (code % 9000)) * 10 ** (Math.floor(code / 9000) - 53);
  }

  /**
   * A sample's x or y in world units, a share of the way to its next. It never glides over a jump.
   * @param {Float64Array} axis
   * @param {number} sample
   * @param {number} blend
   * @returns {number}
   */
  place(axis, sample, blend) {
    const next = this.after[sample];
    const way = next < 0 || this.flags[next] & JUMPED ? 0 : axis[next] - axis[sample];
    return (axis[sample] + way * blend) * this.header.unit;
  }

  /**
   * The sample in a frame of the entity that another sample shows, or -1.
   * @param {number} sample
   * @param {number} frame
   * @returns {number}
   */
  follow(sample, frame) {
    while (sample >= 0 && sample < this.starts[frame]) sample = this.after[sample];
    while (sample >= this.starts[frame + 1]) sample = this.before[sample];
    return sample;
  }
}

/**
 * Reads signed LEB128 numbers, one for each call.
 * @param {Uint8Array} bytes
 * @returns {() => number}
 */
function numbersIn(bytes) {
  let at = 0;
  return () => {
    let value = 0;
    let weight = 1;
    let byte = 128;
    for (; byte & 128; weight *= 128) {
      byte = bytes[at++];
      value += (byte & 127) * weight;
    }
    return byte & 64 ? value - weight : value;
  };
}

/**
 * @param {string} base64 Of zlib data.
 * @returns {Promise<Uint8Array>}
 */
async function inflate(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
