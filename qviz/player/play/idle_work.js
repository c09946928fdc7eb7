/** What to ask the Lab while the user is waiting for nothing: frames, or to judge a challenge. */

/**
 * @import { Answer, Clock, Command } from "../types.js"
 * @import { CommandQueue, Task } from "./command_queue.js"
 * @import { Prefetcher } from "./prefetcher.js"
 */

/**
 * @typedef {object} Situation
 * @property {number} step
 * @property {string} address
 * @property {number} speed
 * @property {boolean} isMoving
 * @property {boolean} isHeld Whether a slider is.
 * @property {number} delay Seconds that the last answer took.
 */

/**
 * @typedef {object} Asker
 * @property {() => Situation | null} situation Null until there is a frame.
 * @property {(command: () => Command) => Promise<Answer>} ask
 */

const REST_MS = 120;

export class IdleWork {
  /** Stops it after a failure, which would otherwise be repeated for ever. */
  hasFailed = false;
  /** @type {{address: string, met: boolean[]} | null} Which needs were met, and at which step. */
  judged = null;
  /** @type {object[]} What a lesson's challenge asks of the run. */
  #needs = [];
  /** @type {unknown} */
  #restTimer = null;
  #queue;
  #prefetcher;
  #clock;
  #player;

  /**
   * @param {CommandQueue} queue
   * @param {Prefetcher} prefetcher
   * @param {Clock} clock
   * @param {Asker} player
   */
  constructor(queue, prefetcher, clock, player) {
    this.#queue = queue;
    this.#prefetcher = prefetcher;
    this.#clock = clock;
    this.#player = player;
  }

  /** @param {object[]} needs */
  setNeeds(needs) {
    if (JSON.stringify(needs) === JSON.stringify(this.#needs)) return;
    [this.#needs, this.judged] = [needs, null];
    this.#queue.next();
  }

  /** Except during play, it asks for nothing until nothing has happened for a moment. */
  waitForRest() {
    this.#clock.clearTimeout(this.#restTimer);
    this.#restTimer = this.#clock.setTimeout(() => {
      this.#restTimer = null;
      this.#queue.next();
    }, REST_MS);
  }

  /** @returns {Task | null} */
  nextTask() {
    const now = this.#player.situation();
    const command = this.#commandFor(now);
    if (!now || !command) return null;
    const run = async () => {
      const afresh = () => this.#commandFor(this.#player.situation()) ?? command;
      const { met } = await this.#player.ask(afresh);
      if (met) this.judged = { address: now.address, met };
    };
    return { run, background: true };
  }

  /**
   * @param {Situation | null} now
   * @returns {Command | null}
   */
  #commandFor(now) {
    if (!now || this.hasFailed) return null;
    const { step, address, speed, isMoving, isHeld, delay } = now;
    if (isMoving) return this.#prefetcher.forPlay(step, speed, delay, isHeld);
    if (this.#restTimer !== null || isHeld) return null;
    if (this.#needs.length && this.judged?.address !== address) {
      return { name: "judge", needs: this.#needs };
    }
    return this.#prefetcher.forRest(step);
  }
}
