/** Asks Python one thing at a time, and asks again until it is answered. */

/** @import { Answer } from "./types.js" */

const RETRY_MS = 2500;

export class Connection {
  /** @type {((request: object) => void) | null} */
  #send = null;
  /** @type {{request: {id: string}, resolve: (answer: Answer) => void} | null} */
  #open = null;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #prefix = Math.random().toString(36).slice(2);
  #sent = 0;
  #timer = 0;

  /**
   * @param {((request: object) => void) | null} send Null while another page is showing.
   * @param {boolean} returning Whether what was sent before may have been lost.
   */
  attach(send, returning) {
    this.#send = send;
    if (returning) this.#transmit();
  }

  /**
   * @param {() => object | null} compose Called when its turn comes, so that it is up to date.
   * @param {(answer: Answer) => void} receive Called before the next request is composed.
   */
  ask(compose, receive) {
    const exchange = this.#turn.then(async () => {
      const fields = compose();
      if (!fields) return;
      const request = { ...fields, id: `${this.#prefix}-${++this.#sent}` };
      const answer = new Promise((resolve) => {
        this.#open = { request, resolve };
      });
      this.#transmit();
      receive(await answer);
    });
    this.#turn = exchange.catch(() => {});
    return exchange;
  }

  /** @param {Answer | null} answer */
  hear(answer) {
    if (!answer || answer.id !== this.#open?.request.id) return;
    clearTimeout(this.#timer);
    this.#open.resolve(answer);
    this.#open = null;
  }

  #transmit() {
    clearTimeout(this.#timer);
    if (!this.#open || !this.#send) return;
    this.#send(this.#open.request);
    this.#timer = setTimeout(() => this.#transmit(), RETRY_MS);
  }
}
