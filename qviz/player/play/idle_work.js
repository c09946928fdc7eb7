/** What to ask the Lab while the user is waiting for nothing: frames that may soon be wanted. */

/**
 * @import { Answer, Clock, Command } from "../types.js"
 * @import { CommandQueue, Task } from "./command_queue.js"
 * @import { Prefetcher } from "./prefetcher.js"
 */

/**
 * @typedef {object} Situation
 * @property {number} step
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
    const command = this.#commandFor(this.#player.situation());
    if (!command) return null;
    const afresh = () => this.#commandFor(this.#player.situation()) ?? command;
    return { run: () => this.#player.ask(afresh), background: true };
  }

  /**
   * @param {Situation | null} now
   * @returns {Command | null}
   */
  #commandFor(now) {
    if (!now || this.hasFailed) return null;
    const { step, speed, isMoving, isHeld, delay } = now;
    if (isMoving) return this.#prefetcher.forPlay(step, speed, delay, isHeld);
    if (this.#restTimer !== null || isHeld) return null;
    return this.#prefetcher.forRest(step);
  }
}
