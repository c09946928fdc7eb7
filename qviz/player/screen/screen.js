/** Puts a frame on the page, and measures the room that the page has for one. */

import { find, isDark, onChange, part } from "../dom.js";
import { hoverCardDrawer } from "./hover_card.js";
import { inspectorDrawer } from "./inspector.js";
import { Learner } from "./learner.js";
import { Panel } from "./panel.js";
import { statusDrawer } from "./status.js";
import { pinUnits } from "./zoom.js";

/** @import { Frame } from "../types.js" */

/** On a phone the page scrolls. Two boards of this height leave room for Step and the equation. */
const PHONE_HEIGHT_FOR_WIDTH = 1.8;
const GAP = 4;

export class Screen {
  /** @type {Learner[]} */
  #learners = [];
  /** @type {Frame | null} */
  #frame = null;
  #charts;
  #root;
  #drawers;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#charts = ["td", "chart"].map((name) => new Panel(find(root, `[data-panel="${name}"]`)));
    this.#drawers = [
      paletteDrawer(root),
      inspectorDrawer(root),
      statusDrawer(root),
      hoverCardDrawer(root, (event) => this.learnerAt(event)),
    ];
  }

  /** The sizes and theme that the Lab is to draw for. */
  measure() {
    const root = this.#root;
    pinUnits(root);
    const { clientWidth: width, clientHeight } = part(root, "learners");
    const story = part(root, "story-room").clientHeight;
    const charts = [...root.querySelectorAll(".charts .frame")];
    const chart = charts.find((frame) => frame.clientWidth) ?? charts[0];
    const scrolls = getComputedStyle(root).getPropertyValue("--scrolls") === "1";
    const height = scrolls ? width * PHONE_HEIGHT_FOR_WIDTH : clientHeight - story - GAP;
    return {
      width,
      height: Math.max(Math.round(height), 0),
      story_height: story + GAP,
      chart_width: chart.clientWidth,
      chart_height: chart.clientHeight,
      dark: isDark(root),
    };
  }

  /** @param {Event} event */
  learnerAt({ target }) {
    return this.#learners.find(({ box }) => box.contains(/** @type {Node} */ (target)));
  }

  /** @param {Frame} frame */
  draw(frame) {
    if (frame === this.#frame) return;
    const { scene, channels } = frame;
    if (scene !== this.#frame?.scene) this.#arrange(scene);
    this.#frame = frame;
    for (const learner of this.#learners) learner.draw(frame);
    for (const draw of this.#drawers) draw(frame);
    for (const chart of this.#charts) chart.draw(scene.figures, channels);
  }

  remove() {
    for (const each of [...this.#learners, ...this.#charts]) each.remove();
  }

  /** @param {Frame["scene"]} scene */
  #arrange({ learners, layout, plans }) {
    const root = this.#root;
    root.classList.add("ready");
    root.classList.toggle("two", learners.length > 1);
    root.classList.toggle("plans", plans);
    root.dataset.layout = layout;
    if (learners.length === this.#learners.length) return;
    for (const learner of this.#learners) learner.remove();
    this.#learners = learners.map((_, index) => new Learner(root, index, learners.length === 1));
    part(root, "learners").append(...this.#learners.map(({ box }) => box));
  }
}

/**
 * The equation takes its colours from the same palette as the boards.
 * @param {HTMLElement} root
 * @returns {(frame: Frame) => void}
 */
function paletteDrawer(root) {
  const draw = onChange((/** @type {Record<string, string>} */ palette) => {
    for (const [name, colour] of Object.entries(palette))
      root.style.setProperty(`--${name}`, colour);
  });
  return ({ scene }) => draw(scene.palette);
}
