/**
 * A player's transport to the server. Each connection has a Lab of its own, so after a drop the
 * request is simply sent again, to a new Lab that asks for the run.
 */

/** @import { Answer } from "../player/types.js" */

/** While it works on an answer, the server says so every second. */
const LONGEST_SILENCE_MS = 4000;
const RETRY_MS = 700;

export class SocketTransport {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{request: object, resolve: (answer: Answer) => void, isSent: boolean} | null} */
  #waiting = null;
  #timer = 0;
  #patience = LONGEST_SILENCE_MS;
  #closing = new AbortController();
  #url;
  #cutOff;

  /**
   * @param {string} path
   * @param {(isCutOff: boolean) => void} cutOff Told whether a request is held up by an outage.
   */
  constructor(path, cutOff) {
    this.#url = location.origin.replace(/^http/, "ws") + path;
    this.#cutOff = cutOff;
    document.addEventListener("visibilitychange", () => this.#transmit(), this.#closing);
  }

  /**
   * @param {object} request
   * @returns {Promise<Answer>}
   */
  send(request) {
    return new Promise((resolve) => {
      this.#waiting = { request, resolve, isSent: false };
      this.#transmit();
    });
  }

  close() {
    this.#closing.abort();
    this.#hangUp();
  }

  /** A hidden tab asks for nothing, so it costs the server nothing. */
  #transmit() {
    const waiting = this.#waiting;
    if (!waiting || waiting.isSent || document.hidden || this.#closing.signal.aborted) return;
    this.#socket ??= this.#connect();
    this.#expectNews();
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(waiting.request));
    waiting.isSent = true;
  }

  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      // The connection may be alive but slow to carry a large answer, so it gets longer next time.
      if (this.#socket?.readyState === WebSocket.OPEN) this.#patience *= 2;
      this.#retry(0);
    }, this.#patience);
  }

  #connect() {
    const socket = new WebSocket(this.#url);
    socket.onopen = () => this.#transmit();
    socket.onclose = () => this.#retry(RETRY_MS);
    socket.onmessage = ({ data }) => (data === "" ? this.#expectNews() : this.#handle(data));
    return socket;
  }

  /** @param {number} ms */
  #retry(ms) {
    this.#hangUp();
    if (!this.#waiting) return;
    this.#waiting.isSent = false;
    this.#cutOff(true);
    this.#timer = setTimeout(() => this.#transmit(), ms);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    const deaf = { onopen: null, onclose: null, onmessage: null };
    if (this.#socket) Object.assign(this.#socket, deaf).close();
    this.#socket = null;
  }

  /** @param {Blob} packed */
  async #handle(packed) {
    const waiting = this.#waiting;
    clearTimeout(this.#timer);
    this.#waiting = null;
    this.#cutOff(false);
    const text = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    const answer = await new Response(text).json();
    if (answer.frames && !answer.scene) this.#patience = LONGEST_SILENCE_MS;
    waiting?.resolve(answer);
  }
}
