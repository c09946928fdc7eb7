/**
 * Makes Streamlit's sliders live. They report to Python only when let go, so they are read and
 * moved here, through their native range inputs. ui/lab.css styles the same markup.
 */

import { shortNumber } from "../player/dom.js";

/**
 * @import { Player } from "../player/play/player.js"
 * @typedef {Record<string, {key: string, stops: number[]}>} Sliders By setting. A slider with stops
 *   holds the index of one of them, and not the value.
 * @typedef {number | undefined} Holder A pointer's id, or undefined for the keyboard.
 */

const setNativeValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set;

class FollowEvent extends Event {}

/**
 * @param {Pick<Player, "drag" | "release" | "frame" | "settings">} player
 * @param {() => Sliders} sliders
 * @param {AbortSignal} signal
 * @returns {() => void} Moves the sliders to the player's settings.
 */
export function connectSliders(player, sliders, signal) {
  /** @type {Map<HTMLInputElement, {name: string, value: string, by: Holder, isEnding?: boolean}>} */
  const held = new Map();
  /** @type {EventTarget | null} Key presses on one slider, with nothing between, are one drag. */
  let beingKeyed = null;
  /** @type {WeakMap<Element, string>} The setting that each input was last moved to, and where that put it. */
  const shown = new WeakMap();
  const moves = new MutationObserver(readHeld);

  /** @param {string} name */
  const boxOf = (name) => document.querySelector(`.st-key-${sliders()[name].key}`);

  /** Only a held slider is read, so one that follows the run is never mistaken for a drag. */
  function take(/** @type {any} */ { target, pointerId, key }) {
    if (target !== beingKeyed || !key?.startsWith("Arrow")) beingKeyed = null;
    const name = Object.keys(sliders()).find((each) => boxOf(each)?.contains(target));
    const input = name && boxOf(name)?.querySelector("input");
    if (!input || (held.has(input) && !held.get(input)?.isEnding)) return null;
    readHeld(); // An earlier hold may have a last move that is still unread.
    held.set(input, { name, value: input.value, by: pointerId });
    moves.observe(input, { attributeFilter: ["value"] });
    return held.get(input);
  }

  function readHeld() {
    for (const [input, hold] of held) {
      if (input.value === hold.value) continue;
      hold.value = input.value;
      label(input, null);
      shown.delete(input);
      const value = sliders()[hold.name]?.stops[input.valueAsNumber] ?? input.valueAsNumber;
      player.drag({ [hold.name]: value }, input === beingKeyed);
      if (hold.by === undefined) beingKeyed = input;
    }
  }

  function letGo() {
    if (!held.size) return;
    readHeld();
    for (const [input, hold] of held) if (hold.isEnding) held.delete(input);
    if (held.size) return;
    moves.disconnect();
    player.release();
  }

  function follow() {
    if (!player.frame) return;
    const { settings } = player;
    for (const [name, { stops }] of Object.entries(sliders())) {
      const input = boxOf(name)?.querySelector("input");
      const state = () => `${settings[name]} ${input?.value}`;
      if (!input || held.has(input) || shown.get(input) === state()) continue;
      move(input, settings[name], stops);
      shown.set(input, state());
    }
  }

  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, take, { capture: true, signal });
  }
  // Only the pointer or the keyboard that took a slider lets it go. The slider makes its last
  // move after this event, so it is read once more a moment later.
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
    const release = (/** @type {any} */ { target, pointerId }) => {
      if (type === "blur" && target !== window) return;
      const ended = [...held.values()].filter(({ by }) => type === "blur" || by === pointerId);
      for (const hold of ended) hold.isEnding = true;
      setTimeout(letGo);
    };
    addEventListener(type, release, { capture: true, signal });
  }
  // A screen reader can move a slider with neither a pointer nor a key.
  const movedOtherwise = (/** @type {Event} */ event) => {
    const hold = event instanceof FollowEvent ? null : take({ target: event.target, key: "Arrow" });
    if (!hold) return;
    Object.assign(hold, { value: "", isEnding: true });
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
  /** @type {EventTarget | null} Not "change": typing ε's old value again undoes its decay. */
  let edited = null;
  const handle = (/** @type {any} */ { type, target, key }) => {
    if (type === "input" && target.matches('[data-testid="stNumberInputField"]')) edited = target;
    if (target !== edited || (type !== "focusout" && key !== "Enter")) return;
    edited = null;
    const { rangeOverflow, rangeUnderflow } = target.validity; // Streamlit explains these.
    if (target.value && !rangeOverflow && !rangeUnderflow) typed(target.ariaLabel, +target.value);
  };
  for (const type of ["input", "keydown", "focusout"]) {
    addEventListener(type, handle, { capture: true, signal });
  }
}

/**
 * @param {AbortSignal} signal
 * @param {(two: boolean) => void} pressed Told whether a second learner is added or removed.
 */
export function onLearnersButton(signal, pressed) {
  const handle = (/** @type {any} */ { target }) => {
    if (target.closest(".st-key-add-learner button")) pressed(true);
    else if (target.closest(".st-key-remove-learner button")) pressed(false);
  };
  addEventListener("click", handle, { capture: true, signal });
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
  text?.setAttribute("data-exact", shortNumber(value));
}
