/** A long jump that is under way. The Lab does it in pieces, which the player asks for in turn. */

/** @import { Command } from "../types.js" */

export class Jump {
  /** The episode that it is going to. */
  episode;
  /** It goes at least as far as this step. */
  #until;
  /** How many episodes were finished when it began. */
  from;

  /**
   * @param {{episode: number, until: number}} goal As the Lab gave it.
   * @param {number} from
   */
  constructor({ episode, until }, from) {
    this.episode = episode;
    this.#until = until;
    this.from = from;
  }

  /** @returns {Command} */
  get nextPiece() {
    return { name: "jump", episode: this.episode, until: this.#until };
  }

  /**
   * How far it has got, from 0 to 1.
   * @param {number} step
   * @param {number} finished The number of episodes at that step.
   */
  progressAt(step, finished) {
    if (step < this.#until) return step / this.#until;
    return (finished - this.from) / Math.max(this.episode - this.from, 1);
  }

  /**
   * The address of its end.
   * @param {string} address That of a step on the way.
   * @param {number} step
   */
  endOf(address, step) {
    const end = `step=${Math.max(step, this.#until)}&episodes=${this.episode}`;
    return address.replace(/step=\d+/, end);
  }
}
