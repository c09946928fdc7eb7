/** The clicked cell's values and updates, shown in place of the charts. */

import { element, onChange, part, setText } from "../dom.js";
import { PREFIXES } from "./learner.js";

/** @import { Channel, Frame, Mark } from "../types.js" */

/**
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
export function inspectorDrawer(root) {
  const [box, title] = [part(root, "inspector"), part(root, "inspected")];
  const drawColumns = onChange((/** @type {Channel} */ columns) => {
    part(root, "columns").replaceChildren(...Object.values(columns).map(column));
  });

  return (frame) => {
    const cell = inspectedCell(frame);
    box.hidden = !cell;
    if (!cell) return;
    setText(title, `${cell.place}: ${cell.caption}`);
    drawColumns(cell.columns);
  };
}

/** @param {Frame} frame */
export function inspectedCell({ scene, channels }) {
  const learner = scene.learners.findIndex(({ inspected }) => inspected !== null);
  if (learner < 0) return null;
  const [{ table, inspected, captions }, prefix] = [scene.learners[learner], PREFIXES[learner]];
  const name = scene.learners.length > 1 && channels[`${prefix}story/about`].learner.name;
  return {
    place: table.places[String(inspected)],
    caption: name || captions.inspector,
    columns: channels[`${prefix}inspector/columns`],
  };
}

/** @param {Mark} mark */
function column({ action, value, exact, tables, updates, footnote }) {
  const buttons = updates.map((/** @type {Mark} */ { step, change }) => {
    const when = element("span", "when", `step ${step}`);
    const button = element("button", "", when, " ", element("span", "", change));
    button.dataset.seek = step;
    return button;
  });
  const values = [element("b", "", `${action} ${value}`), " ", element("span", "", exact)];
  const list = element("div", "updates", ...buttons, element("p", "muted", footnote));
  const others = tables.map((/** @type {string} */ text) => element("span", "", text));
  const heading = [element("p", "values", ...values), element("p", "tables", ...others)];
  return element("div", "column", ...heading, list);
}
