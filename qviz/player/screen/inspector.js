/** The clicked cell's values and updates, shown in place of the charts. */

import { element, onChange, part, setText } from "../dom.js";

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

  return ({ scene, channels }) => {
    box.hidden = scene.inspected === null;
    if (box.hidden) return;
    setText(title, `${scene.table.places[String(scene.inspected)]}: ${scene.captions.inspector}`);
    drawColumns(channels["inspector/columns"]);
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
