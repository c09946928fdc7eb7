/** The only code that calls Plotly. */

import { moveTrace } from "./shortcuts.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };

/**
 * Draws a whole figure. Plotly keeps the objects that it is given.
 * @param {HTMLElement} node
 * @param {Record<string, any>[]} data
 * @param {Record<string, any>} layout
 */
export function drawFigure(node, data, layout) {
  const { Plotly } = /** @type {any} */ (globalThis);
  Plotly.react(node, data, layout, { ...CONFIG, staticPlot: !layout.hovermode });
}

/**
 * Draws a finished figure, which follows the width of its box. A board keeps its proportions.
 * @param {HTMLElement} node
 * @param {import("../types.js").Figure} figure
 * @param {object} [config]
 */
export function drawScalable(node, { data, layout: { width, height, ...layout } }, config) {
  const { Plotly } = /** @type {any} */ (globalThis);
  if (width) node.style.aspectRatio = `${width} / ${height}`;
  Plotly.react(
    node,
    data,
    { ...layout, autosize: true },
    { ...(config ?? CONFIG), responsive: true },
  );
}

/** @param {HTMLElement} node */
export function removeFigure(node) {
  /** @type {any} */ (globalThis).Plotly.purge(node);
}

/**
 * Gives one trace new points, and redraws that trace alone.
 *
 * Plotly's public calls first revalidate every trace of the figure, which takes three times as
 * long as the drawing. This runs at most the last two stages, and so reaches into Plotly's own
 * state. A browser test holds the result equal to a full redraw.
 * @param {any} node
 * @param {number} index
 * @param {Record<string, any>} points Arrays by attribute, such as "x" or "textfont.color".
 */
export function redrawTrace(node, index, points) {
  const trace = node._fullData[index];
  const before = { text: trace.text, textfont: trace.textfont };
  setPaths(trace, points);
  const subplot = node._fullLayout._plots[trace.xaxis + trace.yaxis];
  const drawn = trace.type === "scatter" ? node.calcdata[index][0].node3 : null;
  const scales = { x: toPixels(subplot.xaxis), y: toPixels(subplot.yaxis) };
  const isMoved = drawn && moveTrace(drawn.node(), before, trace, scales);
  if (isMoved && trace.hoverinfo === "skip") return;

  if (trace.type === "scatter") trace._length = Math.min(trace.x.length, trace.y.length);
  const calculated = trace._module.calc(node, trace);
  Object.assign(calculated[0], { t: {}, trace, node3: drawn });
  node.calcdata[index] = calculated;
  if (isMoved) return;
  const layer = subplot.plot.select(`.${trace.type}layer`);
  trace._module.plot(node, subplot, [calculated], layer, { duration: 0 });
}

/** @param {{_m: number, _b: number}} axis A linear one. */
function toPixels({ _m: slope, _b: offset }) {
  return (/** @type {number} */ value) => Math.round((offset + slope * value) * 100) / 100;
}

/**
 * Moves a figure's axes, which have no ticks of their own. Its traces must then be redrawn.
 * @param {any} node
 * @param {Record<string, number[]>} ranges By axis.
 */
export function setRanges(node, ranges) {
  for (const [axis, range] of Object.entries(ranges)) {
    Object.assign(node._fullLayout[axis], { range: [...range] }).setScale();
  }
}

/**
 * Sets attributes such as "textfont.color" on an object, and returns it.
 * @param {Record<string, any>} target
 * @param {Record<string, unknown>} attributes
 */
export function setPaths(target, attributes) {
  for (const [path, value] of Object.entries(attributes)) {
    const [outer, inner] = path.split(".");
    target[outer] = inner ? { ...target[outer], [inner]: value } : value;
  }
  return target;
}

/** Keeps the picture of a long Q-table to a size that a phone can draw. */
const MOST_PIXELS = 16_000_000;

/**
 * @param {import("../types.js").Figure} figure
 * @param {string} format "png" or "svg".
 */
export async function pictureOf(figure, format) {
  const { Plotly } = /** @type {any} */ (globalThis);
  const { width, height } = figure.layout;
  const scale = format === "png" ? Math.min(2, Math.sqrt(MOST_PIXELS / (width * height))) : 1;
  const url = await Plotly.toImage(figure, { format, width, height, scale });
  return (await fetch(url)).blob();
}
