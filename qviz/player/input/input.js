/** Turns clicks and keys into commands for the player and choices for the screen. */

import { onChange, part } from "../dom.js";
import { ARROW_KEYS } from "../screen/geometry.js";
import { offerSpeeds } from "../screen/timeline.js";
import { listenToDiagnosis } from "./diagnosis.js";
import { listenToFiles } from "./files.js";
import { listenToKeys } from "./keys.js";
import { listenToPredict } from "./predict.js";
import { presenterSwitch } from "./presenter.js";

/**
 * @typedef {object} Context
 * @property {HTMLElement} root
 * @property {import("../play/player.js").Player} player
 * @property {import("../screen/screen.js").Screen} screen
 * @property {import("../types.js").Host} host
 * @property {AbortSignal} signal Removes the listeners that are outside the root.
 * @property {() => void} updateView
 */

/** @param {Context} context */
export function listen(context) {
  const { root, player, screen, host, updateView } = context;

  /** @param {Partial<typeof screen.choice>} choice */
  function choose(choice) {
    Object.assign(screen.choice, choice);
    root.dataset.enlarged = screen.choice.enlarged ?? "";
    updateView();
  }

  const [predict, diagnosis] = [listenToPredict(context, choose), listenToDiagnosis(context)];
  const present = presenterSwitch(context);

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
      if (diagnosis.close() || predict.close()) return;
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

  listenToKeys(context, commands);
  listenToFiles(context);
  choose({ values: host.lesson?.view ?? "q", in_lesson: Boolean(host.lesson) });

  const drawSpeed = onChange((/** @type {number} */ chosen) => offerSpeeds(speed, chosen));
  return {
    present,
    /** Shows only the controls that the host offers. */
    offer() {
      for (const control of root.querySelectorAll("[data-offer]")) {
        control.hidden = host.lesson?.buttons.includes(control.dataset.offer) === false;
      }
    },
    /** Brings the controls into line with the player. */
    update() {
      drawSpeed(player.speed);
      predict.update();
      diagnosis.update();
    },
  };
}
