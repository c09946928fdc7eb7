/** Decides which step is on screen. It alone commands its Lab, and it knows no learning maths. */

import { ChoiceSender } from "./choices.js";
import { CommandQueue } from "./command_queue.js";
import { FrameBuffer } from "./frame_buffer.js";
import { IdleWork } from "./idle_work.js";
import { Jump } from "./jump.js";
import { LabClient } from "./lab_client.js";
import { Notice } from "./notice.js";
import { Prefetcher } from "./prefetcher.js";

/**
 * @import { Answer, Choices, Clock, Command, Frame, Options, Transport } from "../types.js"
 * @import { Task } from "./command_queue.js"
 * @import { Situation } from "./idle_work.js"
 */

const LONGEST_TICK_MS = 250;
const TICKS_A_SECOND = 60;

export class Player {
  /** @type {Frame | null} */
  frame = null;
  /** The last step on the scrubber. */
  furthest = 0;
  /** @type {number[]} The steps at which a setting changed. */
  changes = [];
  speed = 1;
  playing = false;
  /** Whether a change of settings learns the run again from its start. */
  relearning = false;
  /** @type {number | null} The one of two learners that the sliders act on, or null for both. */
  learner = null;
  /** Whether "Why isn't it learning?" is worth asking. */
  isInTrouble = false;
  /** @type {Options | null} Those of the link that was last opened. */
  options = null;
  /** @type {Answer["world"]} */
  world;
  /** More for the address, such as "&view=table". */
  look = "";
  /** Whether the run has been changed since it was opened. */
  isEdited = false;
  /** @type {string[]} What was wrong with the link that the run was opened from. */
  linkProblems = [];
  notice;

  #frames = new FrameBuffer();
  #prefetcher = new Prefetcher(this.#frames);
  #queue = new CommandQueue(
    () => this.#whenIdle(),
    () => this.#changed(),
  );
  #view = {};
  /** The run's address at step 0 or, until the Lab has given one, what it was asked to open. */
  #address = "";
  /** @type {Jump | null} */
  #jump = null;
  /** @type {number | null} The episode that every value of a relearning drag runs to. */
  #relearnTo = null;
  /** Counts the pauses, so that a long command can tell that it was interrupted. */
  #pauses = 0;
  /** The step that play has reached, with its fraction. */
  #playhead = 0;
  #choices;
  #idle;
  #lab;
  #changed;

  /**
   * @param {Transport} transport
   * @param {Clock} clock
   * @param {() => void} changed Called when there may be something new to show.
   */
  constructor(transport, clock, changed) {
    this.#changed = changed;
    this.notice = new Notice(clock, changed);
    this.#choices = new ChoiceSender(this.#queue, clock, this);
    this.#idle = new IdleWork(this.#queue, this.#prefetcher, clock, {
      situation: () => this.#situation(),
      ask: (command) => this.#ask(command),
    });
    this.#lab = new LabClient(transport, clock, {
      context: () => this.#context(),
      link: () => this.address.slice(1),
      restored: () => this.#frames.forgetEncoder(),
    });
  }

  get step() {
    return this.frame?.step ?? 0;
  }

  get limit() {
    return this.#prefetcher.limit;
  }

  get running() {
    return this.playing || this.#jump !== null;
  }

  /** Whether a command is still being carried out. Play holds still until it is done. */
  get busy() {
    return this.#queue.busy;
  }

  /** Whether the frame in hand was drawn for another view. */
  get isRedrawing() {
    return this.#queue.tasks.some(({ name }) => name === "redraw");
  }

  /** Whether a slider is held, or the Lab has yet to confirm a choice. */
  get isChoosing() {
    return this.#choices.isActive;
  }

  /** How far a jump has got, from 0 to 1, or null if there is none. */
  get progress() {
    return this.#jump?.progressAt(this.step, this.#position.finished) ?? null;
  }

  /** The settings as the user last set them. */
  get settingsAsSet() {
    return { ...this.#forSliders("run/settings"), ...this.#choices.unconfirmed };
  }

  /** What the sliders should show. ε follows its decay, unless relearning. */
  get settings() {
    const decayed = this.relearning ? {} : { epsilon: this.#forSliders("run/position")?.epsilon };
    return { ...this.settingsAsSet, ...decayed, ...this.#choices.unconfirmed };
  }

  /** What follows the page's path in a link to the step on screen. */
  get address() {
    if (!this.frame) return this.#address;
    const ahead = this.furthest > this.step ? `&furthest=${this.furthest}` : "";
    const here = `step=${this.step}&speed=${this.speed}${ahead}${this.look}`;
    return this.#address.replace("step=0", here + (this.relearning ? "&relearn=on" : ""));
  }

  /** The same, but during a jump it leads to the jump's end, so that a refresh loses nothing. */
  get lastingAddress() {
    return this.#jump?.endOf(this.address, this.step) ?? this.address;
  }

  /** @returns {{episode: number, finished: number, epsilon: number}} */
  get #position() {
    return this.frame?.channels["run/position"].step ?? { episode: 0, finished: 0, epsilon: 0 };
  }

  /** @param {string} channel */
  #forSliders(channel) {
    const marks = this.frame?.channels[channel];
    return marks?.[this.learner ?? "step"] ?? marks?.step;
  }

  /** @param {object} view What the Lab is to draw for: the screen's size, theme and choices. */
  setView(view) {
    if (JSON.stringify(view) === JSON.stringify(this.#view)) return;
    this.#view = view;
    if (!this.#address) return; // It has no run yet.
    this.#queue.takeBack("redraw");
    this.#queue.add({ name: "redraw", run: () => this.#goTo(this.step, true) });
  }

  /** @param {{link: string} | {file: string}} source A link's query, or a file in base 64. */
  open(source) {
    if ("link" in source) this.#address ||= `?${source.link}`;
    this.#command(() => ({ name: "open", ...source }));
  }

  toggle() {
    if (this.running) return this.pause();
    if (this.step >= this.limit) return;
    [this.playing, this.#idle.hasFailed] = [true, false];
    this.#playhead = this.step + 1 - this.#halfATick; // The first step comes at once.
    this.#changed();
  }

  /** Plays once every command so far has been carried out, unless the user pauses first. */
  playWhenReady() {
    const pauses = this.#pauses;
    this.#queue.add({ run: async () => pauses === this.#pauses && this.frame && this.toggle() });
  }

  pause() {
    this.#choices.flush();
    [this.playing, this.#jump, this.#idle.hasFailed] = [false, null, false];
    this.#pauses++;
    this.#idle.waitForRest();
    this.#changed();
  }

  /** Pauses, and waits until every command so far has been carried out. */
  stop() {
    this.pause();
    return new Promise((resolve) => this.#queue.add({ run: async () => resolve(null) }));
  }

  /** @param {number} steps */
  move(steps) {
    this.#navigate(() => this.step + steps);
  }

  /** @param {number} step */
  seek(step) {
    this.#queue.takeBack("seek");
    this.#navigate(() => step, "seek");
  }

  /** @param {number} episodes */
  jump(episodes) {
    this.#command(() => ({ name: "jump", episode: this.#position.finished + episodes }));
  }

  reset() {
    this.#command(() => ({ name: "reset" }));
  }

  /** @param {number} action */
  steer(action) {
    this.#command(() => ({ name: "steer", action }));
  }

  /**
   * Play goes on, so that the agent can be watched as it copes.
   * @param {number} cell
   * @param {string} brush
   */
  paint(cell, brush) {
    this.#choices.flush();
    this.#queue.add({ run: () => this.#ask(() => ({ name: "paint", cell, brush })) });
  }

  /** @param {object} advice From a verdict. */
  follow(advice) {
    this.#command(() => ({ name: "follow", ...advice }));
  }

  /**
   * Stops, and asks the Lab something about the step on screen.
   * @param {Command} command
   * @returns {Promise<Answer>}
   */
  consult(command) {
    return new Promise((resolve) => this.#command(() => command, resolve));
  }

  /** @type {ChoiceSender["drag"]} */
  drag(settings, continues) {
    this.#choices.drag(settings, continues);
  }

  release() {
    this.#choices.release();
    this.#idle.waitForRest();
    this.#changed();
  }

  /** @param {Choices} choices */
  choose(choices) {
    this.#choices.choose(choices);
  }

  /** @param {boolean} on */
  setRelearning(on) {
    this.#choices.flush();
    this.relearning = on;
    if (on) this.choose({});
    this.#changed();
  }

  /** @param {number | null} learner */
  setLearner(learner) {
    this.#choices.flush();
    this.learner = learner;
    this.#changed();
  }

  /** @param {number} elapsedMs Since the last tick. */
  tick(elapsedMs) {
    if (!this.#isMoving || this.busy) return;
    const due = this.#playhead + (Math.min(elapsedMs, LONGEST_TICK_MS) / 1000) * this.speed;
    this.#playhead = Math.max(this.step, Math.min(due, this.#frames.last + 1));
    const frame = this.#frames.upTo(this.#playhead);
    if (frame && frame.step > this.step) {
      this.#relearnTo = null;
      this.#show(frame);
    }
    if (this.step >= this.limit) this.pause();
    else this.#queue.next();
  }

  /**
   * For the ChoiceSender, once it is a choice's turn.
   * @param {Choices} choices
   * @param {boolean} relearn
   * @param {boolean} isFirst Whether this is the first value of a drag.
   */
  async carryOut(choices, relearn, isFirst) {
    this.#idle.hasFailed = false;
    const { two } = choices;
    if (two !== undefined) {
      [this.learner, this.#relearnTo] = [null, null];
      return this.#ask(() => ({ name: "learners", two }));
    }
    if (!relearn) {
      this.#relearnTo = null;
      return this.#ask(() => ({ name: "set", ...choices }));
    }
    const { episode, finished } = this.#position;
    const isHalfLearned = this.#jump !== null || (this.#relearnTo ?? 0) > finished;
    const compare = isFirst && !isHalfLearned;
    // Until an episode is finished, the Lab chooses how many to train.
    const reached = Math.max(finished ? episode : 0, this.#jump?.episode ?? 0);
    const episodes = choices.world ? 0 : (this.#relearnTo ?? reached);
    const answer = await this.#ask(() => ({ name: "relearn", ...choices, episodes, compare }));
    this.#relearnTo = answer.goal?.episode ?? (episodes || null);
  }

  /** In steps. A step that fell due just at a tick would come one tick early or late, by chance. */
  get #halfATick() {
    return Math.min(this.speed / TICKS_A_SECOND, 1) / 2;
  }

  /** A relearning drag holds play still, since every value is to lead to the same episode. */
  get #isMoving() {
    return this.playing && !(this.relearning && this.#choices.isHeld);
  }

  /**
   * @param {() => Command} command
   * @param {(answer: Answer) => void} [answered]
   */
  #command(command, answered) {
    this.pause();
    const pauses = this.#pauses;
    const run = async () => {
      this.#relearnTo = null;
      let answer;
      do answer = await this.#ask(command, pauses);
      while (answer.working && pauses === this.#pauses);
      answered?.(answer);
    };
    this.#queue.add({ run });
  }

  /**
   * @param {() => number} wanted
   * @param {string} [name]
   */
  #navigate(wanted, name) {
    const step = () => Math.min(Math.max(wanted(), 0), this.limit);
    const locally = () => {
      this.#relearnTo = null;
      const isBuffered = this.#frames.has(step());
      if (isBuffered) this.#show(this.#frames.upTo(step()));
      return isBuffered;
    };
    this.pause();
    this.#queue.add({ name, locally, run: () => this.#goTo(step()) });
  }

  /**
   * @param {number} step
   * @param {boolean} [afresh] Whether the buffered frames are out of date.
   */
  async #goTo(step, afresh = false) {
    await this.#ask(() =>
      afresh ? { name: "frames", start: step } : this.#prefetcher.forMove(this.step, step),
    );
    if (this.#frames.has(step)) this.#show(this.#frames.upTo(step));
  }

  /** @returns {Task | null} */
  #whenIdle() {
    const jump = this.#jump;
    return jump ? { run: () => this.#ask(() => jump.nextPiece) } : this.#idle.nextTask();
  }

  /** @returns {Situation | null} */
  #situation() {
    if (!this.frame) return null;
    const [{ step, speed }, { isHeld }] = [this, this.#choices];
    return { step, speed, isMoving: this.#isMoving, isHeld, delay: this.#lab.seconds };
  }

  #context() {
    const speed = this.#isMoving ? this.speed : 0;
    this.#prefetcher.speed = speed || this.#prefetcher.speed;
    return { step: this.step, encoder: this.#frames.encoder, view: this.#view, speed };
  }

  /**
   * @param {() => Command} command
   * @param {number} [pauses] The count when the command was given. A later pause ends it.
   */
  async #ask(command, pauses = this.#pauses) {
    const answer = await this.#lab.ask(command);
    if (answer.problem) {
      [this.playing, this.#jump, this.#idle.hasFailed] = [false, null, true];
      this.notice.say(answer.problem, this.frame ? undefined : Number.POSITIVE_INFINITY);
    }
    if (answer.address) this.#receive(answer);
    if (answer.show !== undefined) this.#arrive(answer, pauses === this.#pauses);
    return answer;
  }

  /** @param {Answer} answer */
  #receive(answer) {
    if (answer.isNewRun) this.linkProblems = [];
    if (answer.opened) {
      this.linkProblems = answer.opened.problems;
      if (!answer.problem) this.notice.say("");
      const { options } = answer.opened;
      if (options)
        Object.assign(this, { options, speed: options.speed, relearning: options.relearn });
    }
    this.isInTrouble = answer.trouble ?? (this.isInTrouble && !answer.isNewRun);
    this.#address = answer.address ?? "";
    this.notice.atLimit = answer.atLimit ?? "";
    this.changes = answer.changes ?? [];
    this.world = answer.world ?? this.world;
    // The Lab sends the furthest step only with a new or changed recipe.
    if (answer.furthest !== undefined)
      [this.furthest, this.isEdited] = [answer.furthest, !answer.opened];
    Object.assign(this.#prefetcher, { limit: answer.limit, nearby: answer.nearby });
    this.#frames.add(answer);
  }

  /**
   * A long jump comes in pieces. A new run ends it; a slider only interrupts it.
   * @param {Answer} answer
   * @param {boolean} mayGoOn
   */
  #arrive({ show = 0, goal, isNewRun, note }, mayGoOn) {
    const from = isNewRun ? 0 : (this.#jump?.from ?? this.#position.finished);
    this.#show(this.#frames.upTo(show));
    this.#playhead = show + this.#halfATick;
    this.notice.note = note && !this.running ? { words: note, address: this.address } : null;
    if (goal !== undefined || isNewRun) this.#jump = goal && mayGoOn ? new Jump(goal, from) : null;
    this.#idle.waitForRest();
  }

  /** @param {Frame | undefined} frame */
  #show(frame) {
    if (!frame) return;
    if (this.busy && frame.step !== this.step) this.#playhead = frame.step;
    this.frame = frame;
    this.furthest = Math.max(this.furthest, frame.step);
    this.#changed();
  }
}
