/** Decides which step is on screen, and keeps the tape stocked. It knows no learning maths. */

import { Tape } from "./tape.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Answer, Frame } from "./types.js"
 */

const SECONDS_PER_BATCH = 1.5;
const SECONDS_IN_HAND = 1;
const LONGEST_TICK_MS = 250;
const LONGEST_STRIDE = 1000;
const REST_MS = 120;
const READING_MS_PER_LETTER = 90;
/** At rest up to this many steps each way are fetched, so that Step and Back need not wait. */
const MOST_NEARBY = 24;
const SECONDS_TO_LOOK_AROUND = 0.15;
/** The share of Python's time that drawing frames may take during play. */
const DRAWING_SHARE = 0.4;

export class Player {
  /** @type {Frame | null} */
  frame = null;
  furthest = 0;
  limit = Number.POSITIVE_INFINITY;
  /** @type {number[]} */
  changes = [];
  speed = 1;
  playing = false;
  dragging = false;
  /** The lesson whose run is on screen, if any. */
  stage = "";

  #tape = new Tape();
  #run = "";
  #address = "";
  /** @type {{episode: number, until: number, from: number} | null} `from` is in episodes. */
  #jump = null;
  #pauses = 0;
  #frameSeconds = 0;
  #said = "";
  #saidTimer = 0;
  /** The step that play has reached, with its fraction. */
  #clock = 0;
  /** @type {Promise<unknown>} */
  #tasks = Promise.resolve();
  #tasksOpen = 0;
  /** @type {Set<string>} */
  #queued = new Set();
  #stocking = false;
  #stockedSpeed = 0;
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
    return this.playing || this.#jump !== null;
  }

  get progress() {
    const jump = this.#jump;
    if (!jump) return null;
    if (this.step < jump.until) return this.step / jump.until;
    return (this.finishedEpisodes - jump.from) / Math.max(jump.episode - jump.from, 1);
  }

  get notice() {
    const limit = `A run in the Lab stops at ${this.limit.toLocaleString("en")} steps.`;
    return this.#said || (this.step < this.limit ? "" : `${limit} Go back, or reset.`);
  }

  /** What follows the page's path in a link to the step on screen. */
  get address() {
    return this.#address.replace(/step=\d+/, `step=${this.step}&speed=${this.speed}`);
  }

  /** The same, once every command so far has been carried out. */
  async settledAddress() {
    await this.#tasks;
    return this.address;
  }

  /** @param {string} words Shown for long enough to read. */
  say(words) {
    clearTimeout(this.#saidTimer);
    this.#said = words;
    if (words)
      this.#saidTimer = setTimeout(() => this.say(""), words.length * READING_MS_PER_LETTER);
    this.#changed();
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
    this.#jump = null;
    this.#pauses++;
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

  /** @param {{link: string} | {file: string}} source A link's query, or a file in base 64. */
  open(source) {
    this.pause();
    this.#task(() => this.#command("open", source));
  }

  /**
   * Stops, and asks Python something about the step on screen.
   * @param {string} command
   * @param {object} [fields]
   * @returns {Promise<Answer | undefined>}
   */
  consult(command, fields) {
    this.pause();
    return new Promise((resolve) => {
      this.#task(async () => resolve(await this.#command(command, fields)));
    });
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
    await this.#ask(() => {
      const batch = this.playing && !this.busy ? this.#batch() : null;
      if (batch) this.#stockedSpeed = this.speed;
      return batch;
    });
    this.#stocking = false;
  }

  /** The request that play needs next, if any. */
  #batch() {
    const tape = this.#tape;
    // No screen shows more than 60 frames a second, and frames that change everything take longer.
    const rate = Math.min(this.speed <= 120 ? 60 : 25, DRAWING_SHARE / this.#frameSeconds);
    const stride = Math.min(Math.ceil(this.speed / Math.max(rate, 5)), LONGEST_STRIDE);
    const count = Math.max(Math.ceil((this.speed * SECONDS_PER_BATCH) / stride), 6);
    const batch = { command: "frames", stride, count };
    const tooCoarse = tape.stride > stride && this.speed < this.#stockedSpeed;
    if (tooCoarse || tape.first > this.step || tape.last < this.step) {
      return { ...batch, start: this.step };
    }
    const low = tape.last - this.step < Math.max(this.speed * SECONDS_IN_HAND, 3);
    return low && tape.last < this.limit ? { ...batch, start: tape.last, tape: tape.id } : null;
  }

  /** An even number of steps. */
  get #nearby() {
    const affordable = Math.ceil(SECONDS_TO_LOOK_AROUND / this.#frameSeconds / 2) * 2;
    return Math.min(affordable, MOST_NEARBY);
  }

  #surroundings() {
    const tape = this.#tape;
    const from = Math.max(this.step - this.#nearby / 2, 0);
    const to = Math.min(this.step + this.#nearby / 2, this.limit);
    if (tape.stride > 1 || !tape.has(from) || !tape.has(this.step)) {
      const start = Math.max(this.step - this.#nearby, 0);
      return { command: "frames", start, count: this.step - start + this.#nearby };
    }
    if (tape.has(to)) return { command: "report" };
    return { command: "frames", start: tape.last, tape: tape.id, count: this.#nearby };
  }

  /** @param {number} wanted */
  async #goTo(wanted) {
    const step = Math.min(Math.max(wanted, 0), this.limit);
    const tape = this.#tape;
    const fetch = () => {
      if (tape.has(step)) return null;
      if (step === tape.last + 1) {
        return { command: "frames", start: tape.last, tape: tape.id, count: this.#nearby };
      }
      const start = step === this.step - 1 ? Math.max(step - this.#nearby, 0) : step;
      return { command: "frames", start, count: step - start + 1 };
    };
    if (!tape.has(step)) await this.#ask(fetch);
    if (tape.has(step)) this.#show(tape.upTo(step));
  }

  /**
   * @param {string} command
   * @param {object} [fields]
   */
  #command(command, fields) {
    return this.#ask(() => ({ command, ...fields }));
  }

  /** @param {() => object | null} compose */
  async #ask(compose) {
    const answer = await this.#exchange(compose);
    if (!answer?.lost) return answer;
    const reopened = await this.#exchange(() => ({ command: "open", link: this.address.slice(1) }));
    return reopened?.goal ? undefined : this.#exchange(compose);
  }

  /** @param {() => object | null} compose */
  async #exchange(compose) {
    /** @type {Answer | undefined} */
    let heard;
    let pauses = 0;
    const request = () => {
      const fields = compose();
      const { step: shown, furthest, dragging, stage } = this;
      pauses = this.#pauses;
      return (
        fields && {
          ...fields,
          run: this.#run,
          shown,
          furthest,
          dragging,
          stage,
          view: this.#view(),
        }
      );
    };
    await this.#connection.ask(request, (answer) => {
      heard = answer;
      if (!answer.lost) this.#receive(answer, pauses !== this.#pauses);
    });
    return heard;
  }

  /**
   * @param {Answer} answer
   * @param {boolean} stopped Whether the user paused while it was on its way.
   */
  #receive(answer, stopped) {
    const sameRun = answer.run === this.#run;
    const from = sameRun ? (this.#jump?.from ?? this.finishedEpisodes) : 0;
    if (answer.problem) {
      [this.playing, this.#jump] = [false, null];
      this.say(answer.problem);
      if (!sameRun) return this.redraw();
    }
    this.#run = answer.run;
    this.stage = answer.stage;
    this.#address = answer.address;
    this.limit = answer.limit;
    this.#frameSeconds = answer.frameSeconds;
    this.changes = answer.changes;
    this.#tape.add(answer);
    if (answer.show === undefined) return;
    this.furthest = answer.furthest ?? 0;
    this.#show(this.#tape.upTo(answer.show));

    // A long jump comes in pieces. A new run ends it; a slider only interrupts it.
    if (!sameRun) this.#jump = null;
    if (answer.goal && !stopped) this.#jump = { ...answer.goal, from };
    const jump = this.#jump;
    if (!jump) return;
    const arrived = this.finishedEpisodes >= jump.episode && this.step >= jump.until;
    this.playing = false;
    if (arrived || this.step >= this.limit) this.#jump = null;
    else this.#once("jump", async () => this.#jump && this.#command("jump", this.#jump));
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
   * @param {() => Promise<unknown>} work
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
   * @param {() => Promise<unknown>} work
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
