/** The sentence and the equation. */

import { element, onChange, part, setText } from "../dom.js";

/** @import { Frame } from "../types.js" */

/**
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
export function storyDrawer(root) {
  const [sentence, equation] = [part(root, "sentence"), part(root, "equation")];

  const drawSentence = onChange((/** @type {string} */ text) => {
    const pieces = text.split("*").map((words, i) => (i % 2 ? element("b", "", words) : words));
    sentence.replaceChildren(...pieces);
    sentence.style.setProperty("--length", String(sentence.textContent.length));
  });

  // All the numbers come before all the labels, so that the text reads as an equation.
  const drawForm = onChange((/** @type {Record<string, string[]>} */ { labels, roles }) => {
    const cell = (/** @type {string} */ kind, /** @type {number} */ index, text = "") => {
      const made = element("span", `${kind} ${roles[index]}`, text);
      made.style.gridColumn = String(index + 1);
      return made;
    };
    const terms = roles.map((_, index) => cell("term", index));
    const captions = labels.map((label, index) => cell("label", index, label));
    equation.replaceChildren(...[...terms, ...captions].flatMap((node) => [node, " "]));
  });

  return ({ channels }) => {
    const told = channels["story/told"].step;
    drawSentence(told.sentence);
    drawForm(channels["story/form"].step);
    for (const [index, text] of told.terms.entries()) {
      const term = equation.children[index];
      setText(term, text);
      term.style.setProperty("--length", text.length);
    }
  };
}
