/** Which frames to ask for, so that play never runs out of them and Step and Back need not wait. */

/**
 * @import { Command } from "../types.js"
 * @import { FrameBuffer } from "./frame_buffer.js"
 */

/** benchmarks/student.py has the same three numbers. */
const SECONDS_BUFFERED = 1.5;
const MOST_SECONDS_FOR_DELAY = 3;
/** Each move of a slider makes the buffered frames useless, so few are fetched during a drag. */
const SECONDS_BUFFERED_IN_A_DRAG = 0.4;

export class Prefetcher {
  /** How many steps each way to fetch at rest, an even number. */
  nearby = 2;
  /** The last step that the run may reach. */
  limit = Number.POSITIVE_INFINITY;
  /** The speed that the buffered frames were spaced for. */
  speed = 0;
  #frames;

  /** @param {FrameBuffer} frames */
  constructor(frames) {
    this.#frames = frames;
  }

  /**
   * The slower the answers come, the more frames are buffered.
   * @param {number} step
   * @param {number} speed
   * @param {number} delay Seconds that the last answer took.
   * @param {boolean} isDragging
   * @returns {Command | null}
   */
  forPlay(step, speed, delay, isDragging) {
    const frames = this.#frames;
    const tooCoarse = frames.stride > 1 && speed < this.speed;
    const useless = !frames.encoder || frames.first > step || frames.last < step;
    if (tooCoarse || useless) return { name: "play", start: step };
    const usual = isDragging ? SECONDS_BUFFERED_IN_A_DRAG : SECONDS_BUFFERED;
    const seconds = usual + Math.min(delay, MOST_SECONDS_FOR_DELAY);
    const low = frames.last - step < Math.max(speed * seconds, 3) && frames.hasRoomAfter(step);
    return low && frames.last < this.limit ? { name: "play", start: frames.last } : null;
  }

  /**
   * @param {number} step
   * @returns {Command | null}
   */
  forRest(step) {
    const frames = this.#frames;
    const from = Math.max(step - this.nearby / 2, 0);
    const to = Math.min(step + this.nearby / 2, this.limit);
    if (frames.stride > 1 || !frames.has(from) || !frames.has(step)) {
      const start = Math.max(step - this.nearby, 0);
      return { name: "frames", start, count: step - start + this.nearby };
    }
    return frames.has(to) ? null : { name: "frames", start: frames.last, count: this.nearby };
  }

  /**
   * @param {number} from
   * @param {number} to
   * @returns {Command}
   */
  forMove(from, to) {
    const { last } = this.#frames;
    if (to === last + 1) return { name: "frames", start: last, count: this.nearby };
    const start = to === from - 1 ? Math.max(to - this.nearby, 0) : to;
    return { name: "frames", start, count: to - start + 1 };
  }
}
