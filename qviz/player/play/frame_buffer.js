/** The frames that the player holds, each made whole from the patches that the Lab sent. */

/** @import { Answer, Channels, Frame } from "../types.js" */

const MOST_FRAMES = 600;

export class FrameBuffer {
  /** Names the Lab's frame encoder whose patches go on from the last frame here. */
  encoder = "";
  /** The widest gap between frames, in steps. */
  stride = 1;
  /** @type {Frame[]} */
  #frames = [];

  get first() {
    return this.#frames[0]?.step ?? Number.POSITIVE_INFINITY;
  }

  get last() {
    return this.#frames.at(-1)?.step ?? Number.NEGATIVE_INFINITY;
  }

  /** The frames stay, but the next must come with a scene. */
  forgetEncoder() {
    this.encoder = "";
  }

  /** @param {Answer} answer */
  add({ encoder, scene, restart, frames = [] }) {
    if (!scene && encoder !== this.encoder) return;
    let before = scene ? { step: 0, scene, channels: {} } : this.#frames.at(-1);
    if (!before) return;
    // After a restart, a patch still applies to the last frame, but may be for any step.
    if (scene || restart) [this.encoder, this.stride, this.#frames] = [encoder ?? "", 1, []];
    for (const { step, patch, scene: newScene } of frames) {
      if (this.#frames.length) this.stride = Math.max(this.stride, step - before.step);
      const channels = patched(newScene ? {} : before.channels, patch);
      before = { step, scene: newScene ?? before.scene, channels };
      this.#frames.push(before);
    }
    this.#frames.splice(0, this.#frames.length - MOST_FRAMES);
  }

  /**
   * Whether a step's frame would still be held after another batch.
   * @param {number} step
   */
  hasRoomAfter(step) {
    return (this.#frames.at(-MOST_FRAMES / 2)?.step ?? step) <= step;
  }

  /**
   * The latest frame at or before a step.
   * @param {number} step
   */
  upTo(step) {
    return this.#frames.findLast((frame) => frame.step <= step);
  }

  /** @param {number} step */
  has(step) {
    return this.upTo(step)?.step === step;
  }
}

/**
 * @param {Channels} channels
 * @param {Record<string, Record<string, any>>} patch
 */
function patched(channels, patch) {
  const after = { ...channels };
  for (const [name, marks] of Object.entries(patch)) {
    const merged = Object.entries({ ...channels[name], ...marks });
    after[name] = Object.fromEntries(merged.filter(([, mark]) => mark !== null));
  }
  return after;
}
