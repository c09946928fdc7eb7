/** Switches between a lesson's live board and its extra table. */

import { element, onChange } from "../dom.js";

/** @typedef {{title: string, html?: string}} Tab See qviz/lessons/board.py. */

/**
 * @param {HTMLElement} box
 * @param {HTMLElement} board It stays while an extra covers it, since the controls act on its run.
 * @returns {(tabs: Tab[]) => void}
 */
export function tabsDrawer(box, board) {
  const [bar, extra] = ["lesson-tabs", "lesson-extra"].map((name) =>
    element("div", `qviz-lesson ${name}`),
  );
  box.append(bar, board, extra);

  return onChange((/** @type {Tab[]} */ tabs) => {
    const buttons = tabs.map(({ title }) => element("button", "", title));
    /** @param {number} chosen */
    const show = (chosen) => {
      const { html } = tabs[chosen] ?? {};
      for (const [n, button] of buttons.entries()) button.ariaPressed = String(n === chosen);
      board.hidden = Boolean(html);
      extra.hidden = !board.hidden;
      extra.innerHTML = html ?? "";
    };
    for (const [n, button] of buttons.entries()) button.addEventListener("click", () => show(n));
    bar.replaceChildren(...buttons);
    bar.hidden = !tabs.length;
    box.classList.toggle("has-tabs", !bar.hidden);
    show(0);
  });
}
