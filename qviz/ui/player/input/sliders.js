import { holdReruns } from "../play/reruns.js";

/** @import { Player } from "../play/player.js" */

const SLIDER = '[data-testid="stSlider"]';

/**
 * Streamlit's sliders know nothing of the player. Seeing one let go, the player stops at once,
 * so that the change is made at the step that the user was looking at.
 * @param {HTMLElement} root
 * @param {Player} player
 */
export function listenToSliders(root, player) {
  const sliderAt = (/** @type {Event} */ event) =>
    root.isConnected &&
    /** @type {Element} */ (event.target).closest?.(SLIDER)?.querySelector("input");
  /** @type {{slider: HTMLInputElement, value: string} | null} */
  let held = null;

  /** @param {Event} event */
  function take(event) {
    letGo(); // A key that follows at once can come before the timer below.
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
