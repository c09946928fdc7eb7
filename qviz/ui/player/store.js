/** Keeps a student's progress in their own browser. */

import { same } from "./dom.js";

const KEY = "qviz progress";

/** @type {Record<string, unknown>} Each lesson's answers, as this tab last had them. */
let known = {};

/** @param {{data: {text: string | null, asker: string}, setStateValue: Function}} component */
export function render({ data, setStateValue }) {
  let text = "";
  try {
    text = localStorage.getItem(KEY) ?? "";
    if (data.text) localStorage.setItem(KEY, merged(data.text, text));
  } catch {
    // Storage is switched off, so progress lasts only until a refresh.
  }
  known = answersIn(data.text ?? text);
  if (!data.text) setStateValue("message", { text, asker: data.asker });
}

/**
 * Only the lessons that this tab has changed are written, so that another tab's work stays.
 * @param {string} ours
 * @param {string} stored
 */
function merged(ours, stored) {
  const progress = JSON.parse(ours);
  const lessons = Object.entries(progress.answers);
  const forgotten = !lessons.length && Object.keys(known).length > 0;
  const changed = lessons.filter(([lesson, given]) => !same(given, known[lesson]));
  const answers = { ...(forgotten ? {} : answersIn(stored)), ...Object.fromEntries(changed) };
  return JSON.stringify({ ...progress, answers });
}

/** @param {string} text */
function answersIn(text) {
  try {
    return { ...JSON.parse(text).answers };
  } catch {
    return {};
  }
}
