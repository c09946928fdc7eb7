/** Turns clicks and keys into commands for the player and choices for the screen. */

import { listenToCoach } from "./coach.js";
import { onChange, part } from "./dom.js";
import { holdReruns } from "./reruns.js";
import { listenToSharing } from "./sharing.js";
import { offerSpeeds } from "./transport.js";

/**
 * @import { Player } from "./player.js"
 * @import { Screen } from "./screen.js"
 * @typedef {{name: string, speed: number, view: string}} Stage The Lab page, or a lesson.
 */

const STEERING = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
/** @type {Record<string, string>} Page Up and Page Down are what a presenter's clicker sends. */
const SHORTCUTS = {
  " ": "toggle",
  s: "step",
  pagedown: "step",
  b: "back",
  pageup: "back",
  e: "episode",
  escape: "close",
};
const OPEN_POPUP = '[role="dialog"], [role="listbox"], [role="tooltip"]';
const REPLAY_BUTTON = ".st-key-run-again button";
const SLIDER = '[data-testid="stSlider"]';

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

  /** @type {Record<string, () => void>} */
  const commands = {
    reset: () => player.reset(),
    back: () => player.move(-1),
    step: () => player.move(1),
    episode: () => player.jump(1),
    jump: () => player.jump(Number(part(root, "jump-size").value)),
    toggle: () => player.toggle(),
    close: () =>
      coach.close() || choose(screen.choice.cell === null ? { enlarged: null } : { cell: null }),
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

  const [speed, values, scrubber] = ["speed", "values", "scrubber"].map((name) => part(root, name));
  speed.addEventListener("change", () => {
    player.speed = Number(speed.value);
  });
  values.addEventListener("change", () => choose({ values: values.value }));
  scrubber.addEventListener("input", () => player.seek(Number(scrubber.value)));

  addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest(REPLAY_BUTTON)) player.replay();
  });
  listenToKeys(root, player, commands);
  listenToSliders(root, player);
  listenToSharing(root, player);

  const setStage = onChange((/** @type {Stage} */ stage) => {
    player.pause();
    player.speed = stage.speed;
    offerSpeeds(speed, stage.speed);
    const inLesson = Boolean(stage.name);
    choose({ values: stage.view, enlarged: null, cell: null, predict: false, inLesson });
  });
  return { setStage, follow: coach.follow };
}

/**
 * @param {HTMLElement} root
 * @param {Player} player
 * @param {Record<string, () => void>} commands
 */
function listenToKeys(root, player, commands) {
  // A control keeps its own keys if the keyboard led to it. One of ours that was merely clicked
  // does not, or Space would press Step again and the arrows would change the speed.
  let usingMouse = false;
  addEventListener(
    "pointerdown",
    () => {
      usingMouse = true;
    },
    true,
  );

  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") usingMouse = false;
      if (event.key === "Escape" && document.querySelector(OPEN_POPUP)) return;
      if (!root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
      if (part(root, "menu").matches(":popover-open")) return;
      const target = /** @type {HTMLElement} */ (event.target);
      const ours = root.contains(target) && !target.matches("input, :open, option");
      const clicked = usingMouse && (ours || target.matches('[type="radio"], [type="checkbox"]'));
      if (!clicked && ownsKey(target, event.key)) return;

      const command = SHORTCUTS[event.key.toLowerCase()];
      const action = STEERING.indexOf(event.key);
      if (!command && action < 0) return;
      // A lesson leaves out the keys along with their buttons.
      const control = command ? `[data-do="${command}"]` : "[data-steer]";
      if (root.querySelector(control)?.closest("[data-offer][hidden]")) return;
      event.preventDefault();
      event.stopPropagation(); // Or a slider that still has the focus would act on it too.
      if (event.repeat && (command === "toggle" || player.busy)) return;
      if (command) commands[command]();
      else player.steer(action);
    },
    true,
  );
}

/**
 * @param {HTMLElement} target
 * @param {string} key
 */
function ownsKey(target, key) {
  if (target.matches('input[type="range"]')) return key.startsWith("Arrow");
  if (target.closest('[role="listbox"], [role="menu"], [role="dialog"]')) return true;
  if (target.matches("input, textarea, select, option")) return true;
  return key === " " && target.matches("button, summary");
}

/**
 * Streamlit's sliders know nothing of the player. Seeing one let go, the player stops at once,
 * so that the change is made at the step that the user was looking at.
 * @param {HTMLElement} root
 * @param {Player} player
 */
function listenToSliders(root, player) {
  const sliderAt = (/** @type {Event} */ event) =>
    root.isConnected &&
    /** @type {Element} */ (event.target).closest?.(SLIDER)?.querySelector("input");
  /** @type {{slider: HTMLInputElement, value: string} | null} */
  let held = null;

  /** @param {Event} event */
  function take(event) {
    const slider = sliderAt(event);
    held = slider ? { slider, value: slider.value } : null;
    holdReruns(held !== null);
  }

  function letGo() {
    if (held && held.slider.value !== held.value) player.expectSettings();
    held = null;
    holdReruns(false);
  }

  addEventListener("pointerdown", take, true);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, letGo, true);
  addEventListener(
    "keydown",
    (event) => {
      take(event);
      setTimeout(letGo); // By then the slider has moved.
    },
    true,
  );
}
