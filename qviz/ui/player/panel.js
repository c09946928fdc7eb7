/** Keeps a stack of Plotly figures in step with the frames, touching only what changed. */

import { element, same } from "./dom.js";

/** @import { Channel, Channels, Figure } from "./types.js" */

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const AT_ONCE = {
  mode: "immediate",
  frame: { duration: 0, redraw: false },
  transition: { duration: 0 },
};

/** @returns {any} */
const plotly = () => /** @type {any} */ (globalThis).Plotly;

export class Panel {
  /** @type {Layer[]} */
  #layers = [];
  #root;
  #name;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#name = root.dataset.panel ?? "";
  }

  /**
   * @param {Figure[]} figures
   * @param {Channels} channels
   */
  draw(figures, channels) {
    for (const layer of this.#layers.splice(figures.length)) layer.remove();
    figures.forEach((figure, index) => {
      this.#layers[index] ??= new Layer(this.#root, this.#name);
      this.#layers[index].draw(figure, channels);
    });
  }
}

class Layer {
  /** @type {Figure | null} */
  #figure = null;
  /** @type {Channels} */
  #channels = {};
  #node = element("div", "layer");
  #panel;

  /**
   * @param {HTMLElement} parent
   * @param {string} panel
   */
  constructor(parent, panel) {
    this.#panel = panel;
    parent.append(this.#node);
  }

  remove() {
    plotly().purge(this.#node);
    this.#node.remove();
  }

  /**
   * Call this from an animation frame, where Plotly draws before the browser paints.
   * @param {Figure} figure
   * @param {Channels} channels
   */
  draw(figure, channels) {
    const before = this.#channels;
    const marks = (/** @type {string} */ name) => channels[`${this.#panel}/${name}`] ?? {};
    const changed = (/** @type {string} */ name) =>
      !same(channels[`${this.#panel}/${name}`], before[`${this.#panel}/${name}`]);
    const points = (/** @type {Figure["data"][0]} */ trace) => joined(trace, marks(trace.name));

    if (!same(figure, this.#figure) || changed("layout")) {
      const data = figure.data.map((trace) => withPaths(trace, points(trace)));
      const layout = withPaths(figure.layout, Object.assign({}, ...Object.values(marks("layout"))));
      plotly().react(this.#node, data, layout, { ...CONFIG, staticPlot: !layout.hovermode });
    } else {
      const traces = [...figure.data.keys()].filter((index) => changed(figure.data[index].name));
      const data = traces.map((index) => points(figure.data[index]));
      // Its promise is rejected whenever the next frame takes over, which is no fault.
      if (traces.length) plotly().animate(this.#node, { data, traces }, AT_ONCE).catch(() => {});
    }
    this.#figure = figure;
    this.#channels = channels;
  }
}

/**
 * A trace's points: its owners' marks end to end or, with none, the points it began with.
 * @param {Record<string, any>} trace
 * @param {Channel} channel
 */
function joined(trace, channel) {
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

/**
 * A copy for Plotly to keep, with attributes such as "xaxis.range" set.
 * @param {Record<string, any>} original
 * @param {Record<string, unknown>} attributes
 */
function withPaths(original, attributes) {
  const copy = structuredClone(original);
  for (const [path, value] of Object.entries(attributes)) {
    const [outer, inner] = path.split(".");
    copy[outer] = inner ? { ...copy[outer], [inner]: value } : value;
  }
  return copy;
}
