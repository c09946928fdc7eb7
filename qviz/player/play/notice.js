/** What the player has to tell the user: a message over the boards, or a note beside them. */

const READING_MS_PER_LETTER = 90;

export class Notice {
  /** @type {{words: string, address: string} | null} About one step, and shown only there. */
  note = null;
  /** Why the run goes no further than its limit. */
  atLimit = "";
  #isCutOff = false;
  #words = "";
  /** @type {unknown} */
  #timer = null;
  #clock;
  #changed;

  /**
   * @param {import("../types.js").Clock} clock
   * @param {() => void} changed
   */
  constructor(clock, changed) {
    this.#clock = clock;
    this.#changed = changed;
  }

  /**
   * @param {string} words
   * @param {number} [ms] How long they stay, if not for just long enough to read.
   */
  say(words, ms = words.length * READING_MS_PER_LETTER) {
    this.#clock.clearTimeout(this.#timer);
    this.#words = words;
    if (words && Number.isFinite(ms)) this.#timer = this.#clock.setTimeout(() => this.say(""), ms);
    this.#changed();
  }

  /** @param {boolean} isCutOff Whether the transport has lost its connection. */
  cutOff(isCutOff) {
    if (isCutOff !== this.#isCutOff) this.#changed();
    this.#isCutOff = isCutOff;
  }

  /** @param {{step: number, limit: number}} player */
  wordsFor({ step, limit }) {
    if (this.#isCutOff) return "Reconnecting. Nothing is lost.";
    if (this.#words) return this.#words;
    return step >= limit ? this.atLimit : "";
  }

  /** @param {{address: string}} player */
  noteFor({ address }) {
    return this.note?.address === address ? this.note.words : "";
  }
}
