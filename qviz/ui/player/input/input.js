/** Turns clicks and keys into commands for the player and choices for the screen. */

import { part } from "../dom.js";
import { ARROW_KEYS } from "../screen/geometry.js";
import { offerSpeeds } from "../screen/transport.js";
import { listenToCoach } from "./coach.js";
import { listenToFiles } from "./files.js";
import { listenToKeys } from "./keys.js";
import { presenterSwitch } from "./presenter.js";
import { listenToSliders } from "./sliders.js";

/**
 * @import { Player } from "../play/player.js"
 * @import { Screen } from "../screen/screen.js"
 * @typedef {{name: string, speed: number, view: string}} Stage The Lab page, or a lesson.
 */

const REPLAY_BUTTON = ".st-key-run-again button";

/**
 * @param {HTMLElement} root
 * @param {Player} player
 * @param {Screen} screen
 * @returns {{setStage: (stage: Stage) => void, follow: () => void}}
 */
export function listen(root, player, screen) {
  /** @param {Partial<Screen["choice"]>} choice */
  function choose(choice) {
    Object.assign(screen.choice, choice);
    root.dataset.enlarged = screen.choice.enlarged ?? "";
    player.redraw();
  }

  const coach = listenToCoach(root, player, screen, choose);
  const present = presenterSwitch(root);

  /** @type {Record<string, () => void>} */
  const commands = {
    reset: () => player.reset(),
    back: () => player.move(-1),
    step: () => player.move(1),
    episode: () => player.jump(1),
    jump: () => player.jump(Number(part(root, "jump-size").value)),
    toggle: () => player.toggle(),
    present: () => present(),
    close() {
      const { cell, enlarged } = screen.choice;
      if (coach.close()) return;
      if (cell !== null) choose({ cell: null });
      else if (enlarged) choose({ enlarged: null });
      else present(false);
    },
  };

  root.addEventListener("click", (event) => {
    const button = /** @type {HTMLElement} */ (event.target).closest("button");
    const { do: command, steer, seek, enlarge } = button?.dataset ?? {};
    const cell = screen.boards.stateAt(event);
    if (command) commands[command]();
    else if (steer) player.steer(Number(steer));
    else if (seek) player.seek(Number(seek));
    else if (enlarge) choose({ enlarged: screen.choice.enlarged ? null : enlarge });
    else if (cell !== null) choose({ cell: cell === screen.choice.cell ? null : cell });
  });

  part(root, "cells").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const [{ cell }, direction] = [screen.choice, ARROW_KEYS.indexOf(event.key)];
    if (direction < 0 && event.key !== "Enter") return;
    event.preventDefault();
    const closing = direction < 0 && cell !== null;
    choose({ cell: closing ? null : screen.boards.cellToward(cell, direction) });
  });

  const [speed, values, scrubber] = ["speed", "values", "scrubber"].map((name) => part(root, name));
  speed.addEventListener("change", () => {
    player.speed = Number(speed.value);
  });
  values.addEventListener("change", () => choose({ values: values.value }));
  scrubber.addEventListener("input", () => player.seek(Number(scrubber.value)));

  addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest(REPLAY_BUTTON)) player.replay();
  });
  listenToSliders(root, player); // First, so that a slider's change comes before the next key's.
  listenToKeys(root, player, commands);
  listenToFiles(root, player);

  /** @type {string | null} */
  let staged = null;
  /** @param {Stage} stage */
  function setStage(stage) {
    if (stage.name === staged) return;
    staged = stage.name;
    player.pause();
    present(false);
    player.speed = stage.speed;
    offerSpeeds(speed, stage.speed);
    const inLesson = Boolean(stage.name);
    choose({ values: stage.view, enlarged: null, cell: null, predict: false, inLesson });
  }
  return { setStage, follow: coach.follow };
}
