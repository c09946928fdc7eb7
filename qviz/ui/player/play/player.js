/** Decides which step is on screen. It knows no learning maths. */

import { Hold } from "./hold.js";
import { Notice } from "./notice.js";
import { Stock } from "./stock.js";
import { Tape } from "./tape.js";
import { Tasks } from "./tasks.js";

/**
 * @import { Connection, Send } from "./connection.js"
 * @import { Answer, Frame } from "../types.js"
 */

/**
 * @typedef {object} Page What the player needs of its surroundings.
 * @property {() => object} view What Python should draw for.
 * @property {() => void} changed Called when there is something new to show.
 * @property {() => void} stale Called when Streamlit's widgets no longer match the run.
 */

const LONGEST_TICK_MS = 250;
const REST_MS = 120;

export class Player {
  /** @type {Frame | null} */
  frame = null;
  furthest = 0;
  /** @type {number[]} */
  changes = [];
  speed = 1;
  playing = false;
  /** The lesson whose run is on screen, if any. */
  stage = "";

  #tape = new Tape();
  #stock = new Stock(this.#tape);
  #tasks = new Tasks(() => {
    this.#page.changed();
    this.#rest();
  });
  #hold = new Hold();
  #notice = new Notice(() => this.#page.changed());
  #run = "";
  #address = "";
  /** The Lab page's own run, while it is not on screen. */
  #labAddress = "";
  /** @type {{episode: number, until: number, from: number} | null} `from` is in episodes. */
  #jump = null;
  #pauses = 0;
  /** The step that play has reached, with its fraction. */
  #clock = 0;
  #stocking = false;
  #scrubbedTo = 0;
  #restTimer = 0;
  #connection;
  #page;

  /**
   * @param {Connection} connection
   * @param {Page} page
   */
  constructor(connection, page) {
    this.#connection = connection;
    this.#page = page;
  }

  get limit() {
    return this.#stock.limit;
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
    if (this.#connection.cutOff) return "Reconnecting. Nothing is lost.";
    const limit = `A run in the Lab stops at ${this.limit.toLocaleString("en")} steps.`;
    return this.#notice.words || (this.step < this.limit ? "" : `${limit} Go back, or reset.`);
  }

  /** What follows the page's path in a link to the step on screen. */
  get address() {
    return this.#address.replace(/step=\d+/, `step=${this.step}&speed=${this.speed}`);
  }

  /** The same, once every command so far has been carried out. */
  async settledAddress() {
    await this.#tasks.done;
    return this.address;
  }

  /** @param {string} words */
  say(words) {
    this.#notice.say(words);
  }

  /** Whether a command is still being carried out. Play holds still until it is done. */
  get busy() {
    return this.#tasks.busy;
  }

  toggle() {
    if (this.running) {
      this.pause();
    } else if (this.step < this.limit) {
      this.playing = true;
      this.#clock = this.step + 0.999; // The first step comes at once, however slow the speed.
      this.#page.changed();
    }
  }

  pause() {
    this.playing = false;
    this.#jump = null;
    this.#pauses++;
    this.#page.changed();
    this.#rest();
  }

  /** @param {number} steps */
  move(steps) {
    this.pause();
    this.#tasks.add(() => this.#goTo(this.step + steps));
  }

  /** @param {number} step */
  seek(step) {
    this.pause();
    this.#scrubbedTo = step;
    this.#tasks.addOnce("seek", () => this.#goTo(this.#scrubbedTo));
  }

  /** @param {number} episodes */
  jump(episodes) {
    this.pause();
    this.#tasks.add(() => this.#command("jump", { episode: this.finishedEpisodes + episodes }));
  }

  reset() {
    this.pause();
    this.#tasks.add(() => this.#command("reset"));
  }

  /** @param {{link: string} | {file: string}} source A link's query, or a file in base 64. */
  open(source) {
    this.pause();
    this.#tasks.add(() => this.#command("open", source));
  }

  /** @param {string} address Of the Lab page's run before a refresh, for a server that has none. */
  recall(address) {
    this.#labAddress ||= address;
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
      this.#tasks.add(async () => resolve(await this.#command(command, fields)));
    });
  }

  replay() {
    this.pause();
    this.#tasks.add(() => this.#command("replay"));
  }

  /** @param {number} action */
  steer(action) {
    this.pause();
    this.#tasks.add(() => this.#command("steer", { action }));
  }

  /** A slider has been let go. The picture, and any later command, waits for Python to hear. */
  expectSettings() {
    const heard = this.#hold.begin();
    if (heard) this.#tasks.add(() => heard.then(() => this.#command("apply")));
  }

  /** Has Python make the sidebar's changes at this very step. */
  applySettings() {
    if (!this.#hold.end()) this.#tasks.addOnce("apply", () => this.#command("apply"));
  }

  /** Fetches this step again, for a view that has changed. */
  redraw() {
    this.#tasks.addOnce("redraw", async () => {
      await this.#ask(() => ({ command: "frames", start: this.step }));
      this.#show(this.#tape.upTo(this.step));
    });
  }

  /** @param {number} elapsedMs Since the last tick. */
  tick(elapsedMs) {
    if (!this.playing || this.busy) return;
    const due = this.#clock + (Math.min(elapsedMs, LONGEST_TICK_MS) / 1000) * this.speed;
    this.#clock = Math.max(this.step, Math.min(due, this.#tape.last + 1));
    const frame = this.#tape.upTo(this.#clock);
    if (frame && frame.step > this.step) this.#show(frame);
    if (this.step >= this.limit) this.pause();
    else if (!this.#stocking && this.#batch()) this.#restock();
  }

  #batch() {
    if (!this.playing || this.busy) return null;
    return this.#stock.forPlay(this.step, this.speed, this.#connection.seconds);
  }

  async #restock() {
    this.#stocking = true;
    await this.#ask(() => this.#batch());
    this.#stocking = false;
  }

  /** Once nothing has happened for a moment, tells Python where we are and looks around. */
  #rest() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#ask(() => (this.running || this.busy ? null : this.#stock.forRest(this.step)));
    }, REST_MS);
  }

  /** @param {number} wanted */
  async #goTo(wanted) {
    const step = Math.min(Math.max(wanted, 0), this.limit);
    if (!this.#tape.has(step)) await this.#ask(() => this.#stock.forMove(this.step, step));
    if (this.#tape.has(step)) this.#show(this.#tape.upTo(step));
  }

  /**
   * @param {string} command
   * @param {object} [fields]
   */
  #command(command, fields) {
    return this.#ask(() => ({ command, ...fields }));
  }

  /** @param {() => object | null} compose */
  #ask(compose) {
    return this.#connection.inTurn(async (send) => {
      for (let fields = compose(); fields; fields = compose()) {
        const pauses = this.#pauses;
        const heard = await send(this.#request(fields));
        const answer = heard.lost ? await this.#reopen(send, heard.stage) : heard;
        if (!answer) continue;
        this.#receive(answer, pauses !== this.#pauses);
        return answer;
      }
    });
  }

  /** @param {object} fields */
  #request(fields) {
    const speed = this.playing ? this.speed : 0;
    this.#stock.speed = speed || this.#stock.speed;
    const holds = [...(this.#labAddress ? [""] : []), ...(this.#run ? [this.stage] : [])];
    const held = { run: this.#run, holds, tape: this.#tape.id };
    const position = { shown: this.step, furthest: this.furthest, speed };
    return { ...held, ...position, view: this.#page.view(), ...fields };
  }

  /**
   * Has a server that has lost the run make it again from its link, with no change on screen.
   * @param {Send} send
   * @param {string} stage
   * @returns {Promise<Answer | null>} An answer only if it could not.
   */
  async #reopen(send, stage) {
    const onScreen = this.#run && stage === this.stage;
    const link = (onScreen ? this.address : this.#labAddress).slice(1);
    let answer = await send(this.#request({ command: "open", link }));
    while (answer.goal) {
      const { goal, run, tape, show: shown } = answer;
      answer = await send(this.#request({ command: "jump", ...goal, run, tape, shown }));
    }
    if (answer.problem || answer.refused) return answer;
    if (onScreen) this.#run = answer.run ?? this.#run;
    this.#tape.id = "";
    return null;
  }

  /**
   * @param {Answer} answer
   * @param {boolean} stopped Whether the user paused while it was on its way.
   */
  #receive(answer, stopped) {
    const sameRun = answer.run === this.#run;
    const from = sameRun ? (this.#jump?.from ?? this.finishedEpisodes) : 0;
    if (answer.problem || answer.refused) {
      [this.playing, this.#jump] = [false, null];
      this.say(answer.problem ?? answer.refused ?? "");
      if (answer.refused) return;
      if (!sameRun) return this.redraw();
    }
    if (answer.stage && !this.stage) this.#labAddress = this.address;
    this.#run = answer.run;
    this.stage = answer.stage;
    this.#address = answer.address;
    this.#stock.limit = answer.limit;
    this.#stock.nearby = answer.nearby;
    if (answer.stale) this.#page.stale();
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
    else this.#tasks.addOnce("jump", async () => this.#jump && this.#command("jump", this.#jump));
  }

  /** @param {Frame | undefined} frame */
  #show(frame) {
    if (!frame) return;
    if (this.busy && frame.step !== this.step) this.#clock = frame.step;
    this.frame = frame;
    this.furthest = Math.max(this.furthest, frame.step);
    this.#page.changed();
  }
}
