/** Turns what the user does with the sliders and menus into as few commands as will do. */

/**
 * @import { Choices, Clock } from "../types.js"
 * @import { CommandQueue, Task } from "./command_queue.js"
 * @typedef {Task & {choices?: Choices, isFirst?: boolean, relearn?: boolean}} ChoiceTask
 */

/** During play, each change is one more entry in the run's recipe, and so in its link. */
const MS_BETWEEN_CHANGES = 400;

export class ChoiceSender {
  /** Whether a slider is being held. */
  isHeld = false;
  /** @type {Record<string, number> | null} */
  #delayed = null;
  /** @type {unknown} */
  #timer = null;
  #queue;
  #clock;
  #player;

  /**
   * @param {CommandQueue} queue
   * @param {Clock} clock
   * @param {{playing: boolean, relearning: boolean, learner: number | null,
   *   carryOut: (choices: Choices, relearn: boolean, isFirst: boolean) => Promise<unknown>}} player
   */
  constructor(queue, clock, player) {
    this.#queue = queue;
    this.#clock = clock;
    this.#player = player;
  }

  get isActive() {
    return this.isHeld || this.#queue.tasks.some((task) => "choices" in task);
  }

  /** The settings that the user has chosen, but the Lab has not yet confirmed. */
  get unconfirmed() {
    const tasks = /** @type {ChoiceTask[]} */ (this.#queue.tasks);
    return Object.assign({}, ...tasks.map((task) => task.choices?.settings), this.#delayed);
  }

  /**
   * @param {Record<string, number>} settings From a slider that is still held.
   * @param {boolean} [continues] Whether it counts as part of the last drag, as a key press may.
   */
  drag(settings, continues = false) {
    const isFirst = !this.isHeld && !continues;
    this.isHeld = true;
    if (this.#timer !== null) {
      this.#delayed = { ...this.#delayed, ...settings };
      return;
    }
    this.#add({ settings }, isFirst);
    if (!this.#player.playing || this.#player.relearning) return;
    this.#timer = this.#clock.setTimeout(() => {
      const delayed = this.#endDelay();
      if (delayed) this.drag(delayed);
    }, MS_BETWEEN_CHANGES);
  }

  release() {
    this.flush();
    this.isHeld = false;
  }

  /** @param {Choices} choices From any other control. */
  choose(choices) {
    this.flush();
    this.#add(choices, true);
  }

  /** Sends any value that was being held back, so that a later command cannot overtake it. */
  flush() {
    const settings = this.#endDelay();
    if (settings) this.#add({ settings }, false);
  }

  #endDelay() {
    const delayed = this.#delayed;
    this.#clock.clearTimeout(this.#timer);
    [this.#delayed, this.#timer] = [null, null];
    return delayed;
  }

  /**
   * Queues a command. If the last one is still waiting and also changes settings, they are merged.
   * @param {Choices} choices
   * @param {boolean} isFirst Whether this is the first value of a drag.
   */
  #add(choices, isFirst) {
    const { relearning: relearn, learner } = this.#player;
    const isMergeable = !choices.world && !choices.algorithm && !("two" in choices);
    const name = isMergeable ? `settings ${relearn} ${learner}` : undefined;
    const earlier = /** @type {ChoiceTask | undefined} */ (name && this.#queue.takeBack(name));
    /** @type {Required<Pick<ChoiceTask, "choices" | "isFirst">> & ChoiceTask} */
    const task = {
      name,
      choices: {
        learner,
        ...choices,
        settings: { ...earlier?.choices?.settings, ...choices.settings },
      },
      isFirst: isFirst || Boolean(earlier?.isFirst),
      run: () => this.#player.carryOut(task.choices, relearn, task.isFirst),
    };
    this.#queue.add(task);
  }
}
