/** Asks Python one thing at a time, and asks again until it is answered, whatever the network does. */

/**
 * @import { Answer } from "../types.js"
 * @typedef {(fields: object) => Promise<Answer>} Send
 */

/** A connection that is silent for this long may be dead, so a new one is tried. */
const PATIENCE_MS = 4000;
const RETRY_MS = 700;

export class Connection {
  /** How long the last answer took. */
  seconds = 0;
  /** Whether the last attempt to reach the server failed. */
  cutOff = false;
  /** How many times running the server has not known this page's Lab. */
  unknown = 0;

  /** @type {{path: string, lab: string} | null} */
  #target = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{request: {id: number}, resolve: (answer: Answer) => void} | null} */
  #open = null;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #lastId = Date.now();
  #timer = 0;
  #patience = PATIENCE_MS;
  #changed;

  /** @param {() => void} changed Called when `cutOff` or `unknown` changes. */
  constructor(changed) {
    this.#changed = changed;
    document.addEventListener("visibilitychange", () => this.#transmit());
  }

  /** @param {{path: string, lab: string} | null} target Null while another page is showing. */
  attach(target) {
    const moved = target?.lab !== this.#target?.lab;
    this.#target = target;
    if (!moved) return;
    this.unknown = 0;
    this.#transmit();
  }

  /**
   * Waits until all earlier talk is over, so that requests are composed from what is true now.
   * @template T
   * @param {(send: Send) => Promise<T>} talk
   * @returns {Promise<T>}
   */
  inTurn(talk) {
    const talked = this.#turn.then(() => talk((fields) => this.#send(fields)));
    this.#turn = talked.catch(() => {});
    return talked;
  }

  /** @type {Send} */
  async #send(fields) {
    const request = { ...fields, id: ++this.#lastId };
    const asked = performance.now();
    const answered = new Promise((resolve) => {
      this.#open = { request, resolve };
    });
    this.#patience = PATIENCE_MS;
    this.#transmit();
    const answer = await answered;
    this.seconds = (performance.now() - asked) / 1000;
    return answer;
  }

  /** A hidden tab asks for nothing, so it costs the server nothing. */
  #transmit() {
    clearTimeout(this.#timer);
    if (!this.#open || !this.#target || document.hidden) return;
    this.#socket ??= this.#connect(this.#target.path);
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ ...this.#open.request, lab: this.#target.lab }));
    }
    this.#timer = setTimeout(() => {
      // Or else the answer is just slow to make or to carry, and must get its chance.
      if (this.#socket?.readyState === WebSocket.OPEN) this.#patience *= 2;
      else this.cutOff = true;
      this.#hangUp(0);
    }, this.#patience);
  }

  /** @param {string} path */
  #connect(path) {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    socket.onopen = () => this.#transmit();
    socket.onmessage = async ({ data }) => this.#hear(await unpacked(data));
    socket.onclose = () => {
      this.cutOff = this.#open !== null;
      this.#hangUp(RETRY_MS);
    };
    return socket;
  }

  /** @param {number} retryMs */
  #hangUp(retryMs) {
    const socket = this.#socket;
    this.#socket = null;
    if (socket) Object.assign(socket, { onopen: null, onclose: null }).close();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#transmit(), retryMs);
    this.#changed();
  }

  /** @param {Answer} answer */
  #hear(answer) {
    if (answer.id !== this.#open?.request.id) return;
    this.cutOff = Boolean(answer.unknown);
    this.unknown = answer.unknown ? this.unknown + 1 : 0;
    // The server has restarted. Once the page has reconnected too, it names a new Lab.
    if (answer.unknown) return this.#hangUp(RETRY_MS);
    clearTimeout(this.#timer);
    this.#open.resolve(answer);
    this.#open = null;
    this.#changed();
  }
}

/**
 * @param {Blob} packed
 * @returns {Promise<Answer>}
 */
function unpacked(packed) {
  return new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
