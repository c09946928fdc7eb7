/** What a screen reader hears: each step that the player stops at, and the cell being inspected. */

import { part, setText } from "../dom.js";

/** @import { Frame } from "../types.js" */

const isNewValue = (/** @type {string} */ label) => label.startsWith("new ");

/**
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
export function speaker(root) {
  const spoken = part(root, "spoken");
  /** @type {number | null} */
  let inspected = null;
  let said = "";

  return ({ step, scene, channels }) => {
    const { sentence, terms } = channels["story/told"].step;
    const value = terms[channels["story/form"].step.labels.findIndex(isNewValue)];
    const result = /\d/.test(value) ? ` The new value is ${value}.` : "";
    const words = `Step ${step}. ${sentence.replaceAll("*", "")}${result}`;
    if (words !== said) setText(spoken, words);
    else if (scene.inspected !== inspected && scene.inspected !== null) {
      const values = Object.values(channels["inspector/columns"]).map(
        ({ action, value }) => `${action.slice(2)} ${value}`,
      );
      setText(spoken, `${scene.table.places[scene.inspected]}: ${values.join(", ")}.`);
    }
    [said, inspected] = [words, scene.inspected];
  };
}
