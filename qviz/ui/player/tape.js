/** The frames in hand, each made whole from the patches that Python sent. */

/** @import { Answer, Channels, Frame } from "./types.js" */

const MOST_FRAMES = 600;

export class Tape {
  id = "";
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

  clear() {
    this.id = "";
    this.stride = 1;
    this.#frames = [];
  }

  /** @param {Answer} answer */
  add({ tape, scene, frames = [] }) {
    if (scene) this.clear();
    else if (tape !== this.id) return;
    this.id = tape ?? "";
    for (const { step, patch } of frames) {
      const before = this.#frames.at(-1);
      if (before) this.stride = Math.max(this.stride, step - before.step);
      const channels = patched(before?.channels ?? {}, patch);
      this.#frames.push({ step, channels, scene: scene ?? this.#frames[0].scene });
    }
    this.#frames.splice(0, this.#frames.length - MOST_FRAMES);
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
