/** Turns clicks and keys into commands for the player and choices of what to look at. */

import { find, onChange, part } from "../dom.js";
import { ARROW_KEYS } from "../screen/geometry.js";
import { offerSpeeds } from "../screen/timeline.js";
import { listenToDiagnosis } from "./diagnosis.js";
import { listenToFiles } from "./files.js";
import { listenToKeys } from "./keys.js";
import { listenToPainting } from "./painting.js";
import { listenToPredict } from "./predict.js";
import { presenterSwitch } from "./presenter.js";
import { steeringControls } from "./steering.js";
import { walker } from "./walk.js";

/**
 * @typedef {object} Context
 * @property {HTMLElement} root
 * @property {import("../play/player.js").Player} player
 * @property {import("../screen/screen.js").Screen} screen
 * @property {import("./look.js").Look} look
 * @property {import("../types.js").Host} host
 * @property {AbortSignal} signal Removes the listeners that are outside the root.
 * @property {() => void} updateView
 * @property {() => void} requestPaint
 */

/** @param {Context} context */
export function listen(context) {
  const { root, player, screen, look, host, updateView, requestPaint } = context;

  /** @param {Partial<typeof look.choice>} [choice] */
  function choose(choice) {
    Object.assign(look.choice, choice);
    look.apply();
    player.look = look.parameters;
    updateView();
    requestPaint();
  }

  const [predict, diagnosis] = [listenToPredict(context, choose), listenToDiagnosis(context)];
  const [present, walk] = [presenterSwitch(context, choose), walker(context)];
  const [steering, painting] = [steeringControls(context), listenToPainting(context)];

  /** @type {Record<string, () => void>} */
  const commands = {
    reset: () => player.reset(),
    back: () => player.move(-1),
    step: () => player.move(1),
    episode: () => player.jump(1),
    toggle: () => player.toggle(),
    test: () => walk.start(),
    present: () => present(),
    steering: () => steering.show(),
    charts: () => choose({ presenterCharts: !look.choice.presenterCharts }),
    everything() {
      look.showEverything();
      choose();
    },
    close() {
      const { cell, enlarged } = look.choice;
      if (painting.close() || diagnosis.close() || predict.close()) return;
      if (cell !== null) choose({ cell: null });
      else if (enlarged) choose({ enlarged: null });
      else present(false);
    },
  };

  /**
   * @param {import("../screen/learner.js").Learner} learner
   * @param {(inspected: number | null) => number | null} next
   */
  function inspect({ box }, next) {
    const learner = Number(box.dataset.learner);
    choose({ learner, cell: next(learner === look.choice.learner ? look.choice.cell : null) });
  }

  root.addEventListener("click", (event) => {
    const button = /** @type {HTMLElement} */ (event.target).closest("button");
    const { do: command, steer, seek, enlarge } = button?.dataset ?? {};
    const learner = screen.learnerAt(event);
    const cell = painting.isOn ? null : (learner?.stateAt(event) ?? null);
    if (command) commands[command]();
    else if (steer) player.steer(Number(steer));
    else if (seek) player.seek(Number(seek));
    else if (enlarge) choose({ enlarged: look.choice.enlarged ? null : enlarge });
    else if (learner && cell !== null) inspect(learner, (now) => (cell === now ? null : cell));
  });

  root.addEventListener("keydown", (/** @type {any} */ event) => {
    const [learner, direction] = [screen.learnerAt(event), ARROW_KEYS.indexOf(event.key)];
    if (!learner || event.target.dataset.part !== "cells") return;
    if (direction < 0 && event.key !== "Enter") return;
    event.preventDefault();
    inspect(learner, (now) =>
      direction < 0 && now !== null ? null : learner.stateToward(now, direction),
    );
  });

  root.addEventListener("change", (/** @type {any} */ { target }) => {
    const menus = [...root.querySelectorAll('[data-part="values"]')];
    if (menus.includes(target)) choose({ views: menus.map((menu) => menu.value) });
    else if (target.dataset.part === "chart") choose({ chart: target.value });
    else if (target.dataset.part === "all-numbers") choose({ all_numbers: target.checked });
    else if (target.dataset.part === "speed") player.speed = Number(target.value);
  });

  const [speed, scrubber, jumpSize] = ["speed", "scrubber", "jump-size"].map((n) => part(root, n));
  scrubber.addEventListener("input", () => player.seek(Number(scrubber.value)));
  part(root, "jump").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    jumpSize.blur(); // Or it would keep the shortcut keys.
    player.jump(jumpSize.valueAsNumber);
  });

  listenToKeys(context, commands, steering.actionFor, (action) => {
    steering.show(true);
    player.steer(action);
  });
  listenToFiles(context);
  // Not every lesson has come to ε yet, and those that have show its slider.
  root.classList.toggle("in-lesson", Boolean(host.preset?.lesson));
  choose();

  const drawSpeed = onChange((/** @type {number} */ chosen) => offerSpeeds(speed, chosen));
  /** @type {object | null} */
  let followed = null;
  let learners = 0;
  return {
    present,
    withWalk: walk.over,
    /** Shows only the controls that the host offers. */
    offer() {
      for (const control of root.querySelectorAll("[data-offer]")) {
        const { offer } = control.dataset;
        const isLeftOut = host.preset?.buttons.includes(offer) === false;
        control.hidden = isLeftOut || Boolean(host.without?.includes(offer));
      }
      if (host.preset?.lesson) steering.show(host.preset.buttons.includes("steer"));
    },
    /** Takes on the look of a link that has just been opened. */
    followLink() {
      const { options } = player;
      if (!options || options === followed) return;
      followed = options;
      const { show, view: views, chart, all_numbers } = options;
      // A phone has no presenter mode, and so no button for it.
      const button = find(root, '[data-do="present"]');
      if (options.present && button.getClientRects().length) present(true);
      choose({ show, views, chart, all_numbers });
    },
    /** Brings the controls into line with the player. */
    update() {
      const count = player.frame?.scene.learners.length ?? 0;
      // Views are chosen for one learner or for two, so they start afresh when that changes.
      if (count !== learners) choose(learners ? { views: [], enlarged: null, cell: null } : {});
      learners = count;
      drawSpeed(player.speed);
      for (const each of [predict, diagnosis, steering, painting]) each.update();
    },
  };
}
