/** Words for the user, which stay for long enough to read. */

const READING_MS_PER_LETTER = 90;

export class Notice {
  words = "";
  #timer = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {string} words */
  say(words) {
    clearTimeout(this.#timer);
    this.words = words;
    if (words) this.#timer = setTimeout(() => this.say(""), words.length * READING_MS_PER_LETTER);
    this.#changed();
  }
}
