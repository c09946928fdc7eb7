/** Keeps one Plotly figure in step with the frames, touching only what changed. */

import { element, same } from "../dom.js";
import { drawFigure, redrawTrace, removeFigure, setPaths, setRanges } from "./plot.js";

/** @import { Channel, Channels, Figure } from "../types.js" */

export class Panel {
  /** @type {Figure | null} */
  #figure = null;
  /** @type {Channels} */
  #channels = {};
  #node = element("div", "figure");
  #name;
  #prefix;

  /**
   * @param {HTMLElement} box
   * @param {string} [prefix] Of its learner's channels.
   */
  constructor(box, prefix = "") {
    this.#name = box.dataset.panel ?? "";
    this.#prefix = `${prefix}${this.#name}/`;
    box.append(this.#node);
  }

  /**
   * @param {Record<string, Figure>} figures
   * @param {Channels} channels
   */
  draw(figures, channels) {
    const figure = figures[this.#name];
    this.#node.hidden = !figure;
    if (!figure) return;
    const marks = (/** @type {string} */ name, from = channels) => from[this.#prefix + name];
    const changed = (/** @type {string} */ name) => !same(marks(name), marks(name, this.#channels));
    const points = (/** @type {Figure["data"][0]} */ trace) => joined(trace, marks(trace.name));

    const [ranges = {}] = Object.values(marks("ranges") ?? {});
    if (same(figure, this.#figure)) {
      const isRescaled = changed("ranges");
      if (isRescaled) setRanges(this.#node, ranges);
      figure.data.forEach((trace, index) => {
        if (isRescaled || changed(trace.name)) redrawTrace(this.#node, index, points(trace));
      });
    } else {
      const { data, layout } = structuredClone(figure);
      for (const trace of data) setPaths(trace, points(trace));
      for (const [axis, range] of Object.entries(ranges)) layout[axis].range = [...range];
      drawFigure(this.#node, data, layout);
    }
    this.#figure = figure;
    this.#channels = channels;
  }

  remove() {
    removeFigure(this.#node);
  }
}

/**
 * A trace's points: its owners' marks end to end or, with none, the points it began with.
 * @param {Record<string, any>} trace
 * @param {Channel} [channel]
 */
function joined(trace, channel = {}) {
  /** @type {Record<string, unknown[]>} */
  const points = {};
  for (const mark of Object.values(channel)) {
    for (const [path, values] of Object.entries(mark)) {
      points[path] ??= [];
      points[path].push(...values);
    }
  }
  return { x: trace.x, y: trace.y, ...points };
}
