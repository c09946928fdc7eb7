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
  #reordered = new MutationObserver(restack);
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
      const data = figure.data.map((trace, i) =>
        withPaths(trace, { ...points(trace), uid: `${i}` }),
      );
      const layout = withPaths(figure.layout, Object.assign({}, ...Object.values(marks("layout"))));
      plotly().react(this.#node, data, layout, { ...CONFIG, staticPlot: !layout.hovermode });
    } else {
      const traces = [...figure.data.keys()].filter((index) => changed(figure.data[index].name));
      const data = traces.map((index) => points(figure.data[index]));
      if (traces.length) this.#animate(data, traces);
    }
    this.#figure = figure;
    this.#channels = channels;
  }

  /**
   * @param {object[]} data
   * @param {number[]} traces
   */
  #animate(data, traces) {
    for (const group of this.#node.querySelectorAll(".scatterlayer")) {
      this.#reordered.observe(group, { childList: true });
    }
    // Its promise is rejected whenever the next frame takes over, which is no fault.
    plotly()
      .animate(this.#node, { data, traces }, AT_ONCE)
      .catch(() => {});
  }
}

/**
 * Plotly gathers the traces that it animates, lifting some over others. This puts them back.
 * @param {MutationRecord[]} moves
 * @param {MutationObserver} observer
 */
function restack(moves, observer) {
  const rank = (/** @type {Element} */ trace) => Number(trace.classList.value.match(/\d+/)?.[0]);
  for (const group of new Set(moves.map((move) => /** @type {Element} */ (move.target)))) {
    const traces = [...group.children].sort((one, other) => rank(one) - rank(other));
    traces.forEach((trace, index) => {
      if (group.children[index] !== trace) group.insertBefore(trace, group.children[index]);
    });
  }
  observer.takeRecords();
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
