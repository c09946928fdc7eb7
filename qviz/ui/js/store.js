/** Keeps a student's progress in their own browser, where all of their tabs share it. */

import { same } from "../player/dom.js";
import { scrollToWhatIsNew } from "./scrolling.js";

/**
 * @typedef {{prediction?: string, answers?: string[], passed?: boolean}} Given
 * @typedef {{current?: string, answers: Record<string, Given>}} Progress
 */

const KEY = "qviz progress";

/** This tab's progress when it was last stored, and how often it had been forgotten by then. */
let known = { progress: parsed(""), timesForgotten: 0 };
let lastSent = {};
let catchUp = () => {};

/**
 * @param {{parentElement: HTMLElement, setStateValue: Function,
 *   data: {text: string | null, timesForgotten: number, asker: string}}} component
 */
export function render({ parentElement, setStateValue, data: { text, timesForgotten, asker } }) {
  /** @param {string} stored */
  const send = (stored) => {
    const message = { text: stored, replaces: text, asker };
    if (!text || !same(message, lastSent)) setStateValue("message", { ...message, at: Date.now() });
    lastSent = message;
  };
  catchUp = () => {
    if (!text || !parentElement.isConnected) return;
    const ours = parsed(text);
    try {
      store(ours, timesForgotten);
    } catch {
      return; // Storage is switched off, so progress lasts only until a refresh.
    }
    const stored = parsed(read());
    if (same(stored.answers, ours.answers)) lastSent = {};
    else if (!document.hidden) send(JSON.stringify({ ...ours, answers: stored.answers }));
  };
  requestAnimationFrame(scrollToWhatIsNew);
  if (text) return catchUp();
  known = { progress: parsed(read()), timesForgotten };
  send(read());
}

/**
 * Only what this tab has changed is written, so that another tab's work stays.
 * @param {Progress} ours
 * @param {number} timesForgotten
 */
function store(ours, timesForgotten) {
  const isForgotten = timesForgotten > known.timesForgotten;
  const [before, stored] = [known.progress, parsed(read())];
  const answers = isForgotten ? { ...ours.answers } : { ...stored.answers };
  for (const [lesson, given] of Object.entries(ours.answers)) {
    const [was, theirs] = [before.answers[lesson], answers[lesson]];
    if (same(given, was) || same(given, theirs)) continue;
    answers[lesson] = !theirs || same(theirs, was) ? given : combined(theirs, given);
  }
  if (ours.current !== before.current || !same(answers, stored.answers)) {
    localStorage.setItem(KEY, JSON.stringify({ ...ours, answers }));
  }
  known = { progress: ours, timesForgotten };
}

/**
 * A lesson that two tabs have worked on: the first prediction, every answer, and a pass in either.
 * @param {Given} first
 * @param {Given} second
 * @returns {Given}
 */
function combined(first, second) {
  const answers = [...new Set([first.answers ?? [], second.answers ?? []].flat())];
  return { ...second, ...first, answers, passed: Boolean(first.passed || second.passed) };
}

function read() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

/**
 * Whatever cannot be read counts as no progress, and so is written over.
 * @param {string} text
 * @returns {Progress}
 */
function parsed(text) {
  try {
    const progress = JSON.parse(text);
    const readable = Object.entries(progress.answers).filter(
      ([, given]) => given?.constructor === Object && Array.isArray(given.answers ?? []),
    );
    return { ...progress, answers: Object.fromEntries(readable) };
  } catch {
    return { answers: {} };
  }
}

addEventListener("storage", () => catchUp());
document.addEventListener("visibilitychange", () => catchUp());
