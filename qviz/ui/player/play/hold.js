/** Holds the picture still from when a slider is let go until Python has heard of it. */

const LONGEST_MS = 3000;

export class Hold {
  /** @type {(() => void) | null} */
  #release = null;
  #timer = 0;

  /**
   * Begins, or else only lasts longer.
   * @returns {Promise<void> | null} If it has just begun, this settles at its end.
   */
  begin() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), LONGEST_MS);
    if (this.#release) return null;
    return new Promise((resolve) => {
      this.#release = resolve;
    });
  }

  /** @returns {boolean} Whether it was holding. */
  end() {
    const release = this.#release;
    clearTimeout(this.#timer);
    this.#release = null;
    release?.();
    return release !== null;
  }
}
