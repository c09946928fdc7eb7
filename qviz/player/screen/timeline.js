/** Shows where the player is: the Play button, the scrubber, a jump's progress and the counters. */

import { element, find, onChange, part, setText } from "../dom.js";

/**
 * @typedef {object} Position
 * @property {import("../types.js").Frame | null} frame
 * @property {number} step
 * @property {number} furthest
 * @property {boolean} running
 * @property {number[]} changes
 * @property {number | null} progress Of a jump, from 0 to 1.
 */

const SPEEDS = [1, 2, 5, 10, 30, 60, 200, 1000, 10000];

/**
 * @param {HTMLSelectElement} menu
 * @param {number} chosen Steps a second.
 */
export function offerSpeeds(menu, chosen) {
  menu.replaceChildren();
  for (const steps of [...new Set([...SPEEDS, chosen])].sort((a, b) => a - b)) {
    const label = `${steps.toLocaleString("en")}/s`;
    menu.add(new Option(label, String(steps), false, steps === chosen));
    if (steps === chosen) menu.style.setProperty("--length", String(label.length));
  }
}

/**
 * @param {HTMLElement} root
 * @returns {(player: Position, notice?: string, note?: string, problems?: string[]) => void}
 */
export function timelineDrawer(root) {
  const [step, episode, label, scrubber, bar, marks, status, problem] = [
    ...["step", "episode", "play-label"],
    ...["scrubber", "progress-bar", "marks", "status", "link-problem"],
  ].map((name) => part(root, name));
  const icon = find(root, '[data-do="toggle"] .icon');
  const notes = root.getElementsByClassName("note"); // It keeps up as learners come and go.

  const drawMarks = onChange((/** @type {number[]} */ changes) => {
    const ticks = changes.map((at) => {
      const tick = element("i");
      tick.style.setProperty("--at", String(at));
      return tick;
    });
    marks.replaceChildren(...ticks);
  });

  return (player, notice = "", note = "", problems = []) => {
    setText(status, notice);
    for (const place of notes) setText(place, note);
    problem.hidden = !problems.length;
    setText(problem.lastChild, problems.join(" "));
    if (!player.frame) return;
    const position = player.frame.channels["run/position"].step;
    setText(step, player.step);
    setText(episode, position.episodeText);
    setText(label, player.running ? "Pause" : "Play");
    icon.classList.toggle("pause", player.running);

    // While the thumb is held, it is ahead of the picture and must not be pulled back.
    if (!scrubber.matches(":active")) {
      scrubber.max = player.furthest;
      scrubber.value = player.step;
    }
    drawMarks(player.changes);
    if (player.changes.length) marks.style.setProperty("--furthest", player.furthest);

    const { progress } = player;
    bar.hidden = progress === null;
    scrubber.hidden = marks.hidden = progress !== null;
    if (progress !== null) bar.value = progress;
  };
}
