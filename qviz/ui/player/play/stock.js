/** Which frames to ask for, so that the tape never runs dry and Step and Back need not wait. */

/** @import { Tape } from "./tape.js" */

/** benchmarks/student.py agrees. */
const SECONDS_IN_HAND = 1.5;
const MOST_SECONDS_FOR_DELAY = 3;

export class Stock {
  /** How many steps each way to fetch at rest, an even number. */
  nearby = 2;
  /** The last step that the run may reach. */
  limit = Number.POSITIVE_INFINITY;
  /** The speed that the frames in hand were spaced for. */
  speed = 0;
  #tape;

  /** @param {Tape} tape */
  constructor(tape) {
    this.#tape = tape;
  }

  /**
   * The request that play needs now, if any. The slower the answers, the more is kept in hand.
   * @param {number} step
   * @param {number} speed
   * @param {number} delay Seconds that the last answer took.
   */
  forPlay(step, speed, delay) {
    const tape = this.#tape;
    const tooCoarse = tape.stride > 1 && speed < this.speed;
    const useless = !tape.id || tape.first > step || tape.last < step;
    if (tooCoarse || useless) return { command: "play", start: step };
    const seconds = SECONDS_IN_HAND + Math.min(delay, MOST_SECONDS_FOR_DELAY);
    const low = tape.last - step < Math.max(speed * seconds, 3) && tape.hasRoomAfter(step);
    return low && tape.last < this.limit ? { command: "play", start: tape.last } : null;
  }

  /** @param {number} step */
  forRest(step) {
    const tape = this.#tape;
    const from = Math.max(step - this.nearby / 2, 0);
    const to = Math.min(step + this.nearby / 2, this.limit);
    if (tape.stride > 1 || !tape.has(from) || !tape.has(step)) {
      const start = Math.max(step - this.nearby, 0);
      return { command: "frames", start, count: step - start + this.nearby };
    }
    if (tape.has(to)) return { command: "report" };
    return { command: "frames", start: tape.last, count: this.nearby };
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  forMove(from, to) {
    const tape = this.#tape;
    if (tape.has(to)) return null;
    if (to === tape.last + 1) return { command: "frames", start: tape.last, count: this.nearby };
    const start = to === from - 1 ? Math.max(to - this.nearby, 0) : to;
    return { command: "frames", start, count: to - start + 1 };
  }
}
