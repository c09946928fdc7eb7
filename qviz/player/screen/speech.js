/** What a screen reader hears: each step that the player stops at, and the cell being inspected. */

import { part, setText, unstressed } from "../dom.js";
import { inspectedCell } from "./inspector.js";
import { PREFIXES } from "./learner.js";

/** @import { Frame } from "../types.js" */

const isNewValue = (/** @type {string} */ label) => label.startsWith("new ");

/**
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
export function speaker(root) {
  const spoken = part(root, "spoken");
  /** @type {string | undefined} */
  let inspected;
  let said = "";

  return (frame) => {
    const { step, scene, channels } = frame;
    const stories = scene.learners.map((_, learner) => {
      const channel = (/** @type {string} */ name) => channels[`${PREFIXES[learner]}story/${name}`];
      const { sentence, terms } = channel("told").step;
      const value = terms[channel("form").step.labels.findIndex(isNewValue)];
      const result = /\d/.test(value) ? ` The new value is ${value}.` : "";
      const name = channel("about")?.learner?.name;
      return unstressed(name ? `${name}. ${sentence}` : sentence) + result;
    });
    const [words, cell] = [`Step ${step}. ${stories.join(" ")}`, inspectedCell(frame)];
    if (words !== said) setText(spoken, words);
    else if (cell && cell.place !== inspected) {
      const values = Object.values(cell.columns).map((c) => `${c.name} ${c.value}`);
      setText(spoken, `${cell.place}: ${values.join(", ")}.`);
    }
    [said, inspected] = [words, cell?.place];
  };
}
