/** The page's handle on Python, which runs in a worker so that the page never waits for it. */

/** @import { Transport } from "../player/types.js" */

/** Python stops a slow call itself after 3 s, but cannot stop one long operation, or a bare except. */
const LONGEST_OWN_CODE_MS = 10_000;

/** @typedef {{call: object, resolve: (answer: any) => void, isOwnCode: boolean}} Waiting */

export class Python {
  /** Called when the student's code has been stopped, with the worker that ran it. */
  onStopped = () => {};
  /** @type {Promise<unknown>} */
  ready = Promise.resolve();
  /** @type {Waiting[]} The first is with the worker. */
  #waiting = [];
  #isReady = false;
  #labs = 0;
  #timer = 0;
  /** @type {Worker | undefined} */
  #worker;
  #site;
  #progress;
  #fail;

  /**
   * @param {import("./start.js").Site} site
   * @param {(share: number) => void} progress
   * @param {(cause: string) => void} fail
   */
  constructor(site, progress, fail) {
    [this.#site, this.#progress, this.#fail] = [site, progress, fail];
    this.#start();
  }

  /**
   * @param {object} call One of those in qviz/site/host.py.
   * @param {boolean} [isOwnCode] If it is stopped, it is never answered.
   * @returns {Promise<any>}
   */
  ask(call, isOwnCode = false) {
    return new Promise((resolve) => {
      if (this.#waiting.push({ call, resolve, isOwnCode }) === 1) this.#sendFirst();
    });
  }

  /**
   * @param {string} [codeFor] A lesson, if this Lab is to run the student's code in it.
   * @returns {Transport & {close: () => void}}
   */
  openLab(codeFor = "") {
    const lab = ++this.#labs;
    let isOpen = true;
    return {
      send: (request) =>
        isOpen ? this.ask({ lab, request, codeFor }, Boolean(codeFor)) : new Promise(() => {}),
      close: () => {
        isOpen = false;
        this.ask({ close: lab });
      },
    };
  }

  /** Starts Python afresh. Every player then finds its Lab new, and opens its run there again. */
  stopOwnCode() {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#waiting = this.#waiting.filter(({ isOwnCode }) => !isOwnCode);
    this.#start();
    this.onStopped();
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    [this.#worker, this.#isReady] = [worker, false];
    worker.onerror = (event) => this.#fail(event.message ?? "Python's files could not be fetched.");
    this.ready = new Promise((resolve) => {
      worker.onmessage = ({ data }) => {
        if (worker !== this.#worker) return;
        if (typeof data === "string") this.#receive(JSON.parse(data));
        else if (data.failure && this.#isReady) this.#crash(data.failure);
        else if (data.failure) this.#fail(data.failure);
        else if (data.progress) this.#progress(data.progress);
        else {
          this.#isReady = true;
          this.#sendFirst();
          resolve(null);
        }
      };
    });
    const course = new URL(`${this.#site.course}/course.zip`, document.baseURI).href;
    worker.postMessage({ course, bytes: this.#site.bytes });
  }

  #sendFirst() {
    const [first] = this.#waiting;
    if (!first || !this.#isReady) return;
    this.#worker?.postMessage(JSON.stringify(first.call));
    if (first.isOwnCode) this.#timer = setTimeout(() => this.stopOwnCode(), LONGEST_OWN_CODE_MS);
  }

  /** @param {object} answer */
  #receive(answer) {
    clearTimeout(this.#timer);
    this.#waiting.shift()?.resolve(answer);
    this.#sendFirst();
  }

  /** @param {string} cause Such as running out of memory. */
  #crash(cause) {
    if (!this.#waiting[0]?.isOwnCode) {
      console.error(cause);
      const problem = `Python stopped, and is starting again. ${cause.trim().split("\n").at(-1)}`;
      this.#waiting.shift()?.resolve({ problem });
    }
    this.stopOwnCode();
  }
}
