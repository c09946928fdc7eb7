/** Carries out the user's commands one at a time, in the order that they were given. */

export class Tasks {
  /** @type {Promise<unknown>} Settles once every task so far is done. */
  done = Promise.resolve();
  #open = 0;
  /** @type {Set<string>} */
  #waiting = new Set();
  #afterEach;

  /** @param {() => void} afterEach */
  constructor(afterEach) {
    this.#afterEach = afterEach;
  }

  get busy() {
    return this.#open > 0;
  }

  /** @param {() => Promise<unknown>} work */
  add(work) {
    this.#open++;
    this.done = this.done
      .then(work)
      .catch(reportError)
      .finally(() => {
        this.#open--;
        this.#afterEach();
      });
  }

  /**
   * A task, unless one of the same name is still waiting for its turn.
   * @param {string} name
   * @param {() => Promise<unknown>} work
   */
  addOnce(name, work) {
    if (this.#waiting.has(name)) return;
    this.#waiting.add(name);
    this.add(() => {
      this.#waiting.delete(name);
      return work();
    });
  }
}
