/** Keeps the editor's text in this tab as it is typed, so that a refresh or a restart loses none. */

const KEY = "qviz editor text";
const BOX = ".st-key-world-text textarea";

/** The text that the server has, and the link of its world. */
let known = { text: "", link: "" };

/** What is being typed, if the server does not have it yet. */
export function unsentText() {
  const box = /** @type {HTMLTextAreaElement | null} */ (document.activeElement);
  return box?.matches(BOX) && box.value !== known.text ? box.value : null;
}

/**
 * Takes note of what the server has.
 * @param {{text: string, link: string}} now
 * @param {boolean} mayHaveMissedTyping Whether the page or the server is new.
 * @returns {string | null} Text that was typed over this same world, and is to be sent again.
 */
export function followText(now, mayHaveMissedTyping) {
  const hasChanged = now.text !== known.text || now.link !== known.link;
  const [kept, unsent] = [mayHaveMissedTyping ? read() : null, unsentText()];
  known = now;
  if (kept?.link === now.link && kept.text !== now.text) return kept.text;
  if (hasChanged) keep(unsent ?? now.text);
  return null;
}

/** @param {string} text */
function keep(text) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ text, link: known.link }));
  } catch {
    // Storage is switched off, so the text lasts only as long as the server has it.
  }
}

/** @returns {{text: string, link: string} | null} */
function read() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}

addEventListener("input", ({ target }) => {
  const box = /** @type {HTMLTextAreaElement} */ (target);
  if (box.matches(BOX)) keep(box.value);
});
