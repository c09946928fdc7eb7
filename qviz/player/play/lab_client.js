/** Sends commands to a Lab, and gives it the run again whenever it turns out to have lost it. */

/** @import { Answer, Command, Transport } from "../types.js" */

export class LabClient {
  /** How long the last answer took. */
  seconds = 0;
  #transport;
  #clock;
  #player;

  /**
   * @param {Transport} transport
   * @param {import("../types.js").Clock} clock
   * @param {{context: () => object, link: () => string, restored: () => void}} player
   *   `context` goes with every command, and `link` leads to the step on screen.
   */
  constructor(transport, clock, player) {
    this.#transport = transport;
    this.#clock = clock;
    this.#player = player;
  }

  /**
   * A new Lab starts from before the command, so nothing is ever carried out twice.
   * @param {() => Command} command It is composed afresh for each try.
   * @returns {Promise<Answer>}
   */
  async ask(command) {
    let answer = await this.#send(command());
    while (answer.lost) answer = (await this.#restore()) ?? (await this.#send(command()));
    return answer;
  }

  /** @returns {Promise<Answer | null>} An answer only if the run cannot be made again. */
  async #restore() {
    let answer = await this.#send({ name: "open", link: this.#player.link(), whole: true });
    while (answer.goal) {
      const { goal, show: step, encoder } = answer;
      answer = await this.#send({ name: "jump", ...goal }, { step, encoder });
    }
    this.#player.restored();
    return answer.problem ? { problem: answer.problem } : null;
  }

  /**
   * @param {Command} command
   * @param {object} [context]
   */
  async #send(command, context) {
    const asked = this.#clock.now();
    const answer = await this.#transport.send({ ...this.#player.context(), ...context, command });
    this.seconds = (this.#clock.now() - asked) / 1000;
    return answer;
  }
}
