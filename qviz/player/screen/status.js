/** The words above the two charts, and the small picture of ε's future. */

import { element, find, onChange, part, setText } from "../dom.js";

/**
 * @import { Frame, Mark } from "../types.js"
 * @typedef {object} Status See qviz/figures/words/exploring.py.
 * @property {string} label It is empty if there is nothing to say.
 * @property {string} [value]
 * @property {number[]} [curve] ε in the episodes to come, as a share of what it is now.
 * @property {string} [end]
 * @property {string} [meaning]
 */

/**
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
export function statusDrawer(root) {
  const [box, future] = [part(root, "run-status"), part(root, "future")];
  const drawStatus = onChange((/** @type {Status} */ status) => {
    const { label, value = "", curve = [], end = "", meaning = "" } = status;
    box.classList.toggle("epsilon", label.startsWith("ε"));
    setText(box.firstChild, label);
    setText(part(box, "epsilon"), value);
    Object.assign(future, { hidden: !curve.length, title: meaning, ariaLabel: meaning });
    const points = curve.map((height, n) => `${n / (curve.length - 1)},${1 - height}`);
    find(future, "polygon").setAttribute("points", `0,1 ${points.join(" ")} 1,1`);
    setText(future.lastChild, end);
  });
  const drawCaption = onChange((/** @type {Mark} */ { parts = [], notice = "" }) => {
    const words = parts.map((/** @type {string[]} */ [text, role]) => element("span", role, text));
    part(root, "chart-caption").replaceChildren(...words);
    setText(part(root, "chart-notice"), notice);
  });
  const drawMenu = onChange((/** @type {Frame["scene"]["charts"]} */ { offered, chosen }) => {
    const menu = part(root, "chart");
    for (const option of menu.options) {
      option.hidden = option.disabled = !offered.includes(option.value);
    }
    menu.value = chosen;
  });

  return ({ scene, channels }) => {
    drawStatus(channels["run/status"].step);
    drawCaption(channels["chart/caption"]?.step ?? {});
    drawMenu(scene.charts);
  };
}
