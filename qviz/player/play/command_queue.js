/** Carries out tasks one at a time, in the order that they were given. */

/**
 * @typedef {object} Task
 * @property {() => Promise<unknown>} run
 * @property {() => boolean} [locally] Does it without the Lab, if it can, and says whether it did.
 * @property {boolean} [background] Nobody is waiting for it.
 * @property {string} [name] So that a later task can replace it.
 */

export class CommandQueue {
  /** @type {Task[]} */
  #waiting = [];
  /** @type {Task | null} */
  #running = null;
  #whenIdle;
  #changed;

  /**
   * @param {() => Task | null} whenIdle What to do when no task is waiting.
   * @param {() => void} changed Called after each task.
   */
  constructor(whenIdle, changed) {
    this.#whenIdle = whenIdle;
    this.#changed = changed;
  }

  /** Whether the user is waiting for something. */
  get busy() {
    return this.#waiting.length > 0 || (this.#running !== null && !this.#running.background);
  }

  /** Those that are not finished, oldest first. */
  get tasks() {
    return this.#running ? [this.#running, ...this.#waiting] : this.#waiting;
  }

  /**
   * Removes the last waiting task, if it has this name.
   * @param {string} name
   */
  takeBack(name) {
    return this.#waiting.at(-1)?.name === name ? this.#waiting.pop() : undefined;
  }

  /** @param {Task} task */
  add(task) {
    this.#waiting.push(task);
    this.next();
  }

  next() {
    // A move to a buffered frame does not wait for a prefetch to finish.
    while ((!this.#running || this.#running.background) && this.#waiting[0]?.locally?.()) {
      this.#waiting.shift();
    }
    if (this.#running) return;
    const task = this.#waiting.shift() ?? this.#whenIdle();
    if (!task) return;
    this.#running = task;
    task.run().finally(() => {
      this.#running = null;
      this.next();
      this.#changed();
    });
  }
}
