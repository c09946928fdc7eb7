/** Switches between a lesson's live board and its extra figure. */

import { element, isDark, onChange, setText } from "../dom.js";
import { drawScalable } from "../screen/plot.js";

/** @typedef {{title: string, html?: string, sweeps?: number}} Tab See qviz/lessons/board.py. */

/**
 * @param {HTMLElement} box
 * @param {HTMLElement} board It stays while an extra covers it, since the controls act on its run.
 * @param {(request: object) => Promise<{figures?: any[]}>} ask
 * @returns {(tabs: Tab[]) => void}
 */
export function tabsDrawer(box, board, ask) {
  const [bar, extra] = ["lesson-tabs", "lesson-extra"].map((name) =>
    element("div", `qviz-lesson ${name}`),
  );
  box.append(bar, board, extra);

  return onChange((/** @type {Tab[]} */ tabs) => {
    const buttons = tabs.map(({ title }) => element("button", "", title));
    /** @param {number} chosen */
    const show = (chosen) => {
      const { html, sweeps } = tabs[chosen] ?? {};
      for (const [n, button] of buttons.entries()) button.ariaPressed = String(n === chosen);
      board.hidden = Boolean(html || sweeps);
      extra.hidden = !board.hidden;
      extra.innerHTML = html ?? "";
      if (sweeps) showSweeps(extra, sweeps, ask);
    };
    for (const [n, button] of buttons.entries()) button.addEventListener("click", () => show(n));
    bar.replaceChildren(...buttons);
    bar.hidden = !tabs.length;
    box.classList.toggle("has-tabs", !bar.hidden);
    show(0);
  });
}

/**
 * @param {HTMLElement} box
 * @param {number} max
 * @param {(request: object) => Promise<{figures?: any[]}>} ask
 */
function showSweeps(box, max, ask) {
  const slider = Object.assign(element("input"), { type: "range", max, ariaLabel: "Sweeps done" });
  const [count, nodes] = [element("b"), [element("div"), element("div")]];
  box.append(element("label", "", "Sweeps done ", count, slider), ...nodes);
  let isAsking = false;

  async function draw() {
    const sweep = slider.value;
    setText(count, sweep);
    if (isAsking) return;
    isAsking = true;
    const { figures = [] } = await ask({ sweep: Number(sweep), dark: isDark(box) });
    isAsking = false;
    if (!slider.isConnected) return;
    for (const [n, figure] of figures.entries()) drawScalable(nodes[n], figure);
    if (slider.value !== sweep) draw();
  }
  slider.value = "0";
  slider.addEventListener("input", draw);
  draw();
}
