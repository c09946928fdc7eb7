/** One plain control for a setting: a slider, a switch, a menu or a number field. */

import { element, onChange, setText, shortNumber } from "../dom.js";

/**
 * @import { Player } from "../play/player.js"
 * @typedef {object} Setting
 * @property {string} name
 * @property {string} label
 * @property {string} fieldLabel
 * @property {string} help
 * @property {boolean} isUpFront
 * @property {{min?: number, max?: number}} bounds
 * @property {boolean} isWhole
 * @property {{low: number, high: number, step: number} | null} slider
 * @property {Record<string, number[]>} needs It shows only while other settings have these values.
 * @property {number[]} stops A slider's values, if they are not evenly spaced.
 * @property {string[]} words For a setting that is one of a few.
 * @typedef {{setting: Setting, node: HTMLElement, show: (value: number) => void}} Control
 */

/**
 * @param {Setting} setting
 * @param {Player} player
 * @returns {Control}
 */
export function settingControl(setting, player) {
  if (setting.slider || setting.stops.length) return slider(setting, player);
  return setting.words.length
    ? choice(setting, player)
    : numberField(setting, player, setting.label);
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export function labelled(text, control, help = "") {
  control.ariaLabel = text;
  return Object.assign(element("label", "", element("span", "", text), control), { title: help });
}

/**
 * @param {string[][]} options Each one's title and value.
 * @param {(value: string) => void} chosen
 * @returns {HTMLSelectElement}
 */
export function menu(options, chosen) {
  const select = element(
    "select",
    "",
    ...options.map(([title, value]) => new Option(title, value)),
  );
  select.addEventListener("change", () => chosen(select.value));
  return select;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each one's title, value and group.
 */
export function fillInGroups(select, options) {
  const groups = [...Map.groupBy(options, ([, , group]) => group)].map(([label, listed]) => {
    const group = element(
      "optgroup",
      "",
      ...listed.map(([title, value]) => new Option(title, value)),
    );
    return Object.assign(group, { label });
  });
  select.replaceChildren(...groups);
}

/**
 * @param {Setting} setting
 * @param {Player} player
 * @returns {Control}
 */
function slider(setting, player) {
  const { stops, name } = setting;
  const { low, high, step } = setting.slider ?? { low: 0, high: stops.length - 1, step: 1 };
  const input = Object.assign(element("input"), { type: "range", min: low, max: high, step });
  const [node, number] = [labelled(setting.label, input, setting.help), element("b")];
  node.classList.add("slider");
  input.before(number);
  // Key presses on one slider, with no other slider or click between, count as one drag.
  let [isHeld, isKeyed, continues] = [false, false, false];
  let shown = Number.NaN;

  function letGo() {
    if (isHeld) player.release();
    [isHeld, shown] = [false, Number.NaN];
  }
  input.addEventListener("pointerdown", () => {
    [isHeld, isKeyed, continues] = [true, false, false];
  });
  input.addEventListener("keydown", () => {
    isKeyed = true;
  });
  input.addEventListener("blur", () => {
    continues = false;
  });
  input.addEventListener("input", () => {
    const value = stops[input.valueAsNumber] ?? input.valueAsNumber;
    setText(number, shortNumber(value));
    player.drag({ [name]: value }, continues);
    [isHeld, continues] = [true, isKeyed];
  });
  for (const type of ["change", "pointerup", "pointercancel", "blur"])
    input.addEventListener(type, letGo);

  /** @param {number} value */
  function show(value) {
    if (isHeld || value === shown) return;
    shown = value;
    input.value = String(stops.length ? stops.findLastIndex((stop) => stop <= value) : value);
    input.ariaValueText = shortNumber(value);
    setText(number, shortNumber(value));
  }
  return { setting, node, show };
}

/**
 * @param {Setting} setting
 * @param {Player} player
 * @returns {Control}
 */
function choice(setting, player) {
  const choose = (/** @type {unknown} */ value) =>
    player.choose({ settings: { [setting.name]: Number(value) } });
  if (setting.words.join() !== "off,on") {
    const select = menu(
      setting.words.map((word, n) => [word, String(n)]),
      choose,
    );
    const show = (/** @type {number} */ value) => {
      if (select.selectedIndex !== value) select.selectedIndex = value;
    };
    return { setting, node: labelled(setting.label, select, setting.help), show };
  }
  const box = Object.assign(element("input"), { type: "checkbox" });
  box.addEventListener("change", () => choose(box.checked));
  const node = Object.assign(element("label", "switch", box, setting.label), {
    title: setting.help,
  });
  return { setting, node, show: (value) => Object.assign(box, { checked: Boolean(value) }) };
}

/**
 * It takes a setting's whole range, and values between its slider's steps.
 * @param {Setting} setting
 * @param {Player} player
 * @param {string} label
 * @returns {Control}
 */
export function numberField(setting, player, label) {
  const input = Object.assign(element("input"), setting.bounds, { type: "number", required: true });
  input.step = setting.isWhole ? "1" : "any";
  // Not "change": typing ε's old value again undoes its decay.
  let isEdited = false;
  let current = 0;

  /** @param {Event} event */
  function enter({ type }) {
    if (!isEdited || (type === "keydown" && !input.reportValidity())) return;
    isEdited = false;
    if (input.validity.valid) player.choose({ settings: { [setting.name]: input.valueAsNumber } });
    else {
      player.notice.say(`${label}: ${input.validationMessage}`);
      input.value = String(current);
    }
  }
  input.addEventListener("input", () => {
    isEdited = true;
  });
  input.addEventListener("blur", enter);
  input.addEventListener(
    "keydown",
    (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && enter(event),
  );

  const show = onChange((/** @type {number} */ value) => {
    current = value;
    if (!isEdited) input.value = String(value);
  });
  return { setting, node: labelled(label, input, setting.help), show };
}
