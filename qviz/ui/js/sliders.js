/**
 * Makes Streamlit's sliders live. They report to Python only when let go, so they are read and
 * moved here, through their native range inputs. ui/lab.css styles the same markup.
 */

/**
 * @import { Player } from "../player/play/player.js"
 * @typedef {Record<string, {key: string, stops: number[]}>} Sliders By setting. A slider with stops
 *   holds the index of one of them, and not the value.
 */

const DIGITS_SHOWN = 3;
const setNativeValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set;

class FollowEvent extends Event {}

/**
 * @param {Player} player
 * @param {() => Sliders} sliders
 * @param {AbortSignal} signal
 * @returns {() => void} Moves the sliders to the player's settings.
 */
export function connectSliders(player, sliders, signal) {
  /** @type {{name: string, input: HTMLInputElement, value: string} | null} */
  let held = null;
  /** @type {WeakMap<Element, string>} The setting that each input was last moved to, and where that put it. */
  const shown = new WeakMap();
  const moves = new MutationObserver(readHeld);

  /** @param {string} name */
  const boxOf = (name) => document.querySelector(`.st-key-${sliders()[name].key}`);

  /** Only a held slider is read, so one that follows the run is never mistaken for a drag. */
  function take(/** @type {Event} */ { target }) {
    letGo();
    const name = Object.keys(sliders()).find((each) => boxOf(each)?.contains(target));
    const input = name && boxOf(name)?.querySelector("input");
    if (!input) return;
    held = { name, input, value: input.value };
    moves.observe(input, { attributeFilter: ["value"] });
  }

  function readHeld() {
    if (!held || held.input.value === held.value) return;
    const { name, input } = held;
    held.value = input.value;
    label(input, null);
    shown.delete(input);
    player.drag({ [name]: sliders()[name]?.stops[input.valueAsNumber] ?? input.valueAsNumber });
  }

  function letGo() {
    if (!held) return;
    readHeld();
    moves.disconnect();
    held = null;
    player.release();
  }

  function follow() {
    if (!player.frame) return;
    const { settings } = player;
    for (const [name, { stops }] of Object.entries(sliders())) {
      const input = boxOf(name)?.querySelector("input");
      const state = () => `${settings[name]} ${input?.value}`;
      if (!input || input === held?.input || shown.get(input) === state()) continue;
      move(input, settings[name], stops);
      shown.set(input, state());
    }
  }

  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, take, { capture: true, signal });
  }
  // The release is delayed by one task, so that the slider has made its last move.
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
    const letGoSoon = (/** @type {Event} */ { target }) => {
      const was = held;
      if (type !== "blur" || target === window) setTimeout(() => held === was && letGo());
    };
    addEventListener(type, letGoSoon, { capture: true, signal });
  }
  // A screen reader can move a slider with neither a pointer nor a key.
  const movedOtherwise = (/** @type {Event} */ event) => {
    if (held || event instanceof FollowEvent) return;
    take(event);
    if (held) Object.assign(held, { value: "" });
    letGo();
  };
  addEventListener("input", movedOtherwise, { capture: true, signal });
  // lab.css gives each slider an animation, whose start says that Streamlit has just made it.
  addEventListener("animationstart", follow, { signal });
  return follow;
}

/**
 * A typed number would reach Python only after a click on Step had acted, so it is read here too.
 * @param {AbortSignal} signal
 * @param {(label: string, value: number) => void} typed
 */
export function onTyped(signal, typed) {
  const changed = (/** @type {any} */ { target }) => {
    if (!target.matches('[data-testid="stNumberInputField"]')) return;
    const { rangeOverflow, rangeUnderflow } = target.validity; // Streamlit explains these.
    if (target.value && !rangeOverflow && !rangeUnderflow) typed(target.ariaLabel, +target.value);
  };
  addEventListener("change", changed, { capture: true, signal });
}

/**
 * @param {HTMLInputElement} input
 * @param {number} value
 * @param {number[]} stops
 */
function move(input, value, stops) {
  const position = stops.length ? stops.findLastIndex((stop) => stop <= value) : value;
  setNativeValue?.call(input, String(position)); // React ignores a value that is set the usual way.
  const reached = stops[input.valueAsNumber] ?? input.valueAsNumber;
  input.dispatchEvent(new FollowEvent("input", { bubbles: true }));
  label(input, reached === value ? null : value);
}

/**
 * A value between a slider's steps, or past its end, is shown in place of the nearest step.
 * @param {HTMLInputElement} input
 * @param {number | null} value
 */
function label(input, value) {
  const slider = input.closest('[data-testid="stSlider"]');
  const text = slider?.querySelector('[data-testid="stSliderThumbValue"]');
  if (value === null) return text?.removeAttribute("data-exact");
  const digits = String(value).length > 8 ? DIGITS_SHOWN : undefined;
  text?.setAttribute("data-exact", String(Number(value.toPrecision(digits))));
}
