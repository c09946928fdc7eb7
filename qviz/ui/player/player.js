/** Decides which step is on screen, and keeps the tape stocked. It knows no learning maths. */

import { Tape } from "./tape.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Answer, Frame } from "./types.js"
 */

const SECONDS_PER_BATCH = 1.5;
const SECONDS_IN_HAND = 1;
const LONGEST_TICK_MS = 250;
const REST_MS = 120;
/** At rest this many steps each way are fetched, so that Step and Back need not wait. */
const NEARBY = 24;

export class Player {
  /** @type {Frame | null} */
  frame = null;
  furthest = 0;
  limit = Number.POSITIVE_INFINITY;
  /** @type {number[]} */
  changes = [];
  speed = 1;
  playing = false;
  /** @type {{from: number, to: number} | null} Finished episodes, at a jump's start and end. */
  jumping = null;
  dragging = false;

  #tape = new Tape();
  #run = "";
  /** The step that play has reached, with its fraction. */
  #clock = 0;
  /** @type {Promise<void>} */
  #tasks = Promise.resolve();
  #tasksOpen = 0;
  /** @type {Set<string>} */
  #queued = new Set();
  #stocking = false;
  #scrubbedTo = 0;
  #restTimer = 0;
  #connection;
  #view;
  #changed;

  /**
   * @param {Connection} connection
   * @param {() => object} view What Python should draw for.
   * @param {() => void} changed Called when there is something new to show.
   */
  constructor(connection, view, changed) {
    this.#connection = connection;
    this.#view = view;
    this.#changed = changed;
  }

  get step() {
    return this.frame?.step ?? 0;
  }

  /** @returns {number} */
  get finishedEpisodes() {
    return this.frame?.channels["story/told"].step.finished ?? 0;
  }

  get running() {
    return this.playing || this.jumping !== null;
  }

  /** Whether a command is still being carried out. */
  get busy() {
    return this.#tasksOpen > 0;
  }

  toggle() {
    if (this.running) {
      this.pause();
    } else if (this.step < this.limit) {
      this.playing = true;
      this.#clock = this.step + 0.999; // The first step comes at once, however slow the speed.
      this.#changed();
    }
  }

  pause() {
    this.playing = false;
    this.jumping = null;
    this.#changed();
    this.rest();
  }

  /** @param {number} steps */
  move(steps) {
    this.pause();
    this.#task(() => this.#goTo(this.step + steps));
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.#scrubbedTo = step;
    this.#once("seek", () => this.#goTo(this.#scrubbedTo));
  }

  /** @param {number} episodes */
  jump(episodes) {
    this.pause();
    this.#task(() => this.#command("jump", { episode: this.finishedEpisodes + episodes }));
  }

  reset() {
    this.pause();
    this.#task(() => this.#command("reset"));
  }

  replay() {
    this.pause();
    this.#task(() => this.#command("replay"));
  }

  /** @param {number} action */
  steer(action) {
    this.pause();
    this.#task(() => this.#command("steer", { action }));
  }

  /** Holds the picture still while Python makes the sidebar's changes at this very step. */
  applySettings() {
    this.#once("apply", async () => {
      await new Promise((resolve) => setTimeout(resolve)); // Lets the widget's value go first.
      await this.#command("apply");
    });
  }

  /** Fetches this step again, for a view that has changed. */
  redraw() {
    this.#once("redraw", async () => {
      await this.#ask(() => ({ command: "frames", start: this.step }));
      this.#show(this.#tape.upTo(this.step));
    });
  }

  /** Once nothing has happened for a moment, tells Python where we are and looks around. */
  rest() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#ask(() => (this.running || this.busy ? null : this.#surroundings()));
    }, REST_MS);
  }

  /** @param {number} elapsedMs Since the last tick. */
  tick(elapsedMs) {
    if (!this.playing || this.busy) return;
    const due = this.#clock + (Math.min(elapsedMs, LONGEST_TICK_MS) / 1000) * this.speed;
    this.#clock = Math.max(this.step, Math.min(due, this.#tape.last + 1));
    const frame = this.#tape.upTo(this.#clock);
    if (frame && frame.step > this.step) this.#show(frame);
    if (this.step >= this.limit) this.pause();
    else if (!this.#stocking && this.#batch()) this.#stock();
  }

  async #stock() {
    this.#stocking = true;
    await this.#ask(() => (this.playing && !this.busy ? this.#batch() : null));
    this.#stocking = false;
  }

  /** The request that play needs next, if any. */
  #batch() {
    const tape = this.#tape;
    // No screen shows more than 60 frames a second, and frames that change everything take longer.
    const stride = Math.ceil(this.speed / (this.speed <= 120 ? 60 : 25));
    const count = Math.max(Math.ceil((this.speed * SECONDS_PER_BATCH) / stride), 6);
    const batch = { command: "frames", stride, count };
    if (tape.stride > stride || tape.first > this.step || tape.last < this.step) {
      return { ...batch, start: this.step };
    }
    const low = tape.last - this.step < Math.max(this.speed * SECONDS_IN_HAND, 3);
    return low && tape.last < this.limit ? { ...batch, start: tape.last, tape: tape.id } : null;
  }

  #surroundings() {
    const tape = this.#tape;
    const from = Math.max(this.step - NEARBY / 2, 0);
    const to = Math.min(this.step + NEARBY / 2, this.limit);
    if (tape.stride > 1 || !tape.has(from) || !tape.has(this.step)) {
      const start = Math.max(this.step - NEARBY, 0);
      return { command: "frames", start, count: this.step - start + NEARBY };
    }
    if (tape.has(to)) return { command: "report" };
    return { command: "frames", start: tape.last, tape: tape.id, count: NEARBY };
  }

  /** @param {number} wanted */
  async #goTo(wanted) {
    const step = Math.min(Math.max(wanted, 0), this.limit);
    const tape = this.#tape;
    const fetch = () => {
      if (tape.has(step)) return null;
      if (step === tape.last + 1) {
        return { command: "frames", start: tape.last, tape: tape.id, count: NEARBY };
      }
      const start = step === this.step - 1 ? Math.max(step - NEARBY, 0) : step;
      return { command: "frames", start, count: step - start + 1 };
    };
    if (!tape.has(step)) await this.#ask(fetch);
    if (tape.has(step)) this.#show(tape.upTo(step));
  }

  /**
   * @param {string} command
   * @param {object} [fields]
   */
  async #command(command, fields) {
    const [run, jumping, from] = [this.#run, this.jumping, this.finishedEpisodes];
    const answer = await this.#ask(() => ({ command, ...fields }));
    if (this.#run !== run) this.jumping = null;
    if (answer?.jumpingTo === undefined) return;

    // A jump comes in pieces, and may have been stopped while this one was on its way.
    if (command === "jump" && jumping && this.jumping !== jumping) return;
    const to = answer.jumpingTo;
    const arrived = this.finishedEpisodes >= to || this.step >= this.limit;
    this.playing = false;
    this.jumping = arrived ? null : (this.jumping ?? { from: this.#run === run ? from : 0, to });
    if (arrived) return;
    this.#once("jump", async () => {
      if (this.jumping) await this.#command("jump", { episode: this.jumping.to });
    });
  }

  /** @param {() => object | null} compose */
  async #ask(compose) {
    /** @type {Answer | undefined} */
    let heard;
    const request = () => {
      const fields = compose();
      const { step: shown, furthest, dragging } = this;
      return fields && { ...fields, run: this.#run, shown, furthest, dragging, view: this.#view() };
    };
    await this.#connection.ask(request, (answer) => {
      heard = answer;
      this.#run = answer.run;
      this.limit = answer.limit;
      this.changes = answer.changes;
      this.#tape.add(answer);
      if (answer.show !== undefined) {
        this.furthest = answer.furthest ?? 0;
        this.#show(this.#tape.upTo(answer.show));
      }
    });
    return heard;
  }

  /** @param {Frame | undefined} frame */
  #show(frame) {
    if (!frame) return;
    if (this.busy && frame.step !== this.step) this.#clock = frame.step;
    this.frame = frame;
    this.furthest = Math.max(this.furthest, frame.step);
    this.#changed();
  }

  /**
   * Tasks run in the order that they were asked for, and play holds still until they are done.
   * @param {() => Promise<void>} work
   */
  #task(work) {
    this.#tasksOpen++;
    this.#tasks = this.#tasks
      .then(work)
      .catch(reportError)
      .finally(() => {
        this.#tasksOpen--;
        this.#changed();
        this.rest();
      });
  }

  /**
   * A task, unless one of the same name is still waiting for its turn.
   * @param {string} name
   * @param {() => Promise<void>} work
   */
  #once(name, work) {
    if (this.#queued.has(name)) return;
    this.#queued.add(name);
    this.#task(() => {
      this.#queued.delete(name);
      return work();
    });
  }
}
