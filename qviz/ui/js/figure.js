/** A figure from Python, which is redrawn in place when it changes. See qviz/ui/page.py. */

import { includeAssets } from "../player/assets.js";
import { element } from "../player/dom.js";
import { drawScalable, removeFigure } from "../player/screen/plot.js";

await includeAssets();

/** @type {WeakMap<Element, string>} The figure that each box holds, as it was sent. */
const drawn = new WeakMap();

/** @param {{parentElement: HTMLElement, data: {figure: string, tools: object | null}}} component */
export function render({ parentElement, data: { figure, tools } }) {
  if (!parentElement.isConnected) return; // The visitor left while this file was loading.
  const box =
    parentElement.querySelector(".qviz-figure") ??
    parentElement.appendChild(element("div", "qviz-figure"));
  if (drawn.get(box) !== figure) drawScalable(box, JSON.parse(figure), tools);
  drawn.set(box, figure);
  return () => setTimeout(() => box.isConnected || removeFigure(box));
}
