/** A learner's words: its path, the sentence about its step, and the equation. */

import { element, onChange, part, setStressed, setText } from "../dom.js";

/** @import { Channel, Mark } from "../types.js" */

/** The roles of a backup's terms. Other labels can hold a user's text, stars and all. */
const STRESSED_LABELS = /^(move|word)/;

/**
 * @param {HTMLElement} box The learner's.
 * @returns {(channel: (name: string) => Channel) => void}
 */
export function storyDrawer(box) {
  const [path, sentence, equation] = ["path", "sentence", "equation"].map((n) => part(box, n));

  const drawPath = onChange((/** @type {string} */ words) => {
    setStressed(path, words);
    path.style.setProperty("--length", path.textContent.length);
  });
  const drawSentence = onChange((/** @type {string} */ words) => {
    setStressed(sentence, words);
    sentence.style.setProperty("--length", sentence.textContent.length);
  });
  const drawAbout = onChange((/** @type {Mark} */ { name, record, chooses }) => {
    setText(part(box, "name"), name);
    setStressed(part(box, "record"), record);
    sentence.classList.toggle("differs", chooses);
  });

  // All the numbers come before all the labels, so that the text reads as an equation.
  const drawForm = onChange((/** @type {Mark} */ { labels, roles, rows }) => {
    const places = rows.flatMap((/** @type {number} */ length, /** @type {number} */ row) =>
      Array.from({ length }, (_, column) => [2 * row + 1, column + 1]),
    );
    const cell = (/** @type {string} */ kind, /** @type {number} */ index, text = "") => {
      const made = element("span", `${kind} ${roles[index]}`, text);
      const [row, column] = places[index];
      made.style.gridArea = `${row + Number(kind === "label")} / ${column}`;
      return made;
    };
    const terms = roles.map((_, index) => cell("term", index));
    const captions = labels.map((label, index) => {
      const made = cell("label", index, label);
      if (STRESSED_LABELS.test(roles[index])) setStressed(made, label);
      return made;
    });
    equation.classList.toggle("in-rows", rows.length > 1);
    equation.replaceChildren(...[...terms, ...captions].flatMap((node) => [node, " "]));
  });

  return (channel) => {
    const [told, about] = [channel("story/told").step, channel("story/about")?.learner];
    drawPath(channel("story/path").path.words);
    drawSentence(told.sentence);
    drawForm(channel("story/form").step);
    if (about) drawAbout(about);
    for (const [index, text] of told.terms.entries()) {
      const term = equation.children[index];
      setText(term, text);
      term.style.setProperty("--length", text.length);
    }
  };
}
