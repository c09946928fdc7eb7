/** Shows where the player is: the Play button, the scrubber, a jump's progress and the counters. */

import { element, find, onChange, part, setText } from "./dom.js";

/** @import { Player } from "./player.js" */

/**
 * @param {HTMLElement} root
 * @returns {(player: Player) => void}
 */
export function transportDrawer(root) {
  const [step, episode, epsilon, label, scrubber, bar, marks, status] = [
    ...["step", "episode", "epsilon", "play-label"],
    ...["scrubber", "progress-bar", "marks", "status"],
  ].map((name) => part(root, name));
  const icon = find(root, '[data-do="toggle"] .icon');

  const drawMarks = onChange((/** @type {number[]} */ changes) => {
    const ticks = changes.map((at) => {
      const tick = element("i");
      tick.style.setProperty("--at", String(at));
      return tick;
    });
    marks.replaceChildren(...ticks);
  });

  return (player) => {
    const told = player.frame?.channels["story/told"].step;
    setText(step, player.step);
    setText(episode, told.episode);
    setText(epsilon, told.epsilon);
    setText(label, player.running ? "Pause" : "Play");
    icon.classList.toggle("pause", player.running);

    // While the thumb is held, it is ahead of the picture and must not be pulled back.
    if (!scrubber.matches(":active")) {
      scrubber.max = player.furthest;
      scrubber.value = player.step;
    }
    drawMarks(player.changes);
    if (player.changes.length) marks.style.setProperty("--furthest", player.furthest);

    const { jumping } = player;
    bar.hidden = !jumping;
    scrubber.hidden = marks.hidden = Boolean(jumping);
    if (jumping) bar.value = (player.finishedEpisodes - jumping.from) / (jumping.to - jumping.from);

    const limit = `A run in the Lab stops at ${player.limit.toLocaleString("en")} steps.`;
    setText(status, player.step < player.limit ? "" : `${limit} Go back, or reset.`);
  };
}
