/** Puts a frame on the page, and measures the room that the page has for one. */

import { element, find, isDark, onChange, part, setText } from "../dom.js";
import { Boards } from "./boards.js";
import { inspectorDrawer } from "./inspector.js";
import { Panel } from "./panel.js";
import { storyDrawer } from "./story.js";

/** @import { Frame, Mark } from "../types.js" */

export class Screen {
  /** What the user has chosen to look at. */
  choice = {
    values: "q",
    /** @type {string | null} */
    enlarged: null,
    /** @type {number | null} */
    cell: null,
    predict: false,
    revealed: 0,
    in_lesson: false,
  };
  /** @type {Frame | null} */
  #frame = null;
  #panels;
  #root;
  #drawers;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.boards = new Boards(root);
    this.#panels = [...root.querySelectorAll("[data-panel]")].map(
      (box) => new Panel(/** @type {HTMLElement} */ (box)),
    );
    this.#drawers = [
      paletteDrawer(root),
      storyDrawer(root),
      inspectorDrawer(root),
      captionDrawer(root, "returns"),
      captionDrawer(root, "progress"),
    ];
  }

  /** What the Lab needs to know to draw for this screen. */
  view() {
    const root = this.#root;
    const boards = part(root, "boards");
    const chart = find(root, ".charts .frame");
    // On a phone the page scrolls, so the boards may be as tall as they like.
    const scrolls = getComputedStyle(root).getPropertyValue("--scrolls") === "1";
    return {
      ...this.choice,
      enlarged: this.choice.enlarged !== null,
      width: boards.clientWidth,
      height: scrolls ? Math.round(boards.clientWidth * 2.2) : boards.clientHeight,
      chart_width: chart.clientWidth,
      chart_height: chart.clientHeight,
      dark: isDark(root),
    };
  }

  /** @param {Frame} frame */
  draw(frame) {
    if (frame === this.#frame) return;
    this.#frame = frame;
    this.#root.classList.add("ready");
    this.boards.draw(frame);
    for (const draw of this.#drawers) draw(frame);
    for (const panel of this.#panels) panel.draw(frame);
    setText(part(this.#root, "unbounded"), frame.channels["progress/caption"].step.notice ?? "");
  }

  remove() {
    for (const panel of this.#panels) panel.remove();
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

/**
 * @param {HTMLElement} root
 * @param {string} panel
 * @returns {(frame: Frame) => void}
 */
function captionDrawer(root, panel) {
  const caption = part(root, `${panel}-caption`);
  const draw = onChange((/** @type {Mark} */ { parts }) => {
    const words = parts.map((/** @type {string[]} */ [text, role]) => element("span", role, text));
    caption.replaceChildren(...words);
  });
  return ({ channels }) => draw(Object.values(channels[`${panel}/caption`])[0]);
}
