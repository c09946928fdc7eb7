/** One learner's part of the page: its boards, with their menu and legend, and its words. */

import { find, fromTemplate, onChange, part, setText } from "../dom.js";
import { cellAt, cover, neighbour } from "./geometry.js";
import { Panel } from "./panel.js";
import { storyDrawer } from "./story.js";
import { tableDrawer } from "./table.js";
import { boxInWindow } from "./zoom.js";

/** @import { Channels, Frame, LearnerScene, Mark } from "../types.js" */

/** Of each learner's channels. */
export const PREFIXES = ["", "second "];
const BOARDS = ["world", "values"];

export class Learner {
  /** @type {LearnerScene | null} */
  scene = null;
  /** @type {Channels} */
  #channels = {};
  #index;
  #panels;
  #table;
  #drawTable;
  #drawStory;
  #drawLegend;

  /**
   * @param {HTMLElement} root
   * @param {number} index
   * @param {boolean} isAlone
   */
  constructor(root, index, isAlone) {
    const box = fromTemplate(root, isAlone ? "one learner" : "one of two");
    [this.box, this.#index, box.dataset.learner] = [box, index, String(index)];
    for (const name of BOARDS) {
      find(box, `[data-board="${name}"]`).append(fromTemplate(root, `${name} frame`));
    }
    this.#panels = BOARDS.map((n) => new Panel(find(box, `[data-panel="${n}"]`), PREFIXES[index]));
    this.#table = part(box, "table");
    this.#drawTable = tableDrawer(this.#table);
    this.#drawStory = storyDrawer(box);
    this.#drawLegend = onChange((/** @type {Mark} */ { low, high, colours }) => {
      const [start, bar, end] = part(box, "legend").children;
      setText(start, low);
      setText(end, high);
      bar.style.background = `linear-gradient(to right, ${colours})`;
    });
  }

  /** @param {string} name */
  channel = (name) => this.#channels[PREFIXES[this.#index] + name];

  /** @param {Frame} frame */
  draw({ scene, channels }) {
    const own = scene.learners[this.#index];
    if (own !== this.scene) this.#drawScene(own);
    [this.scene, this.#channels] = [own, channels];
    this.#drawLegend(this.channel("values/legend").scale);
    if (!this.#table.hidden) this.#drawTable(own, this.channel);
    this.#drawStory(this.channel);
    for (const panel of this.#panels) panel.draw(own.figures, channels);
  }

  /**
   * The cell of either board that is under the pointer.
   * @param {MouseEvent} event
   * @returns {number | null}
   */
  cellAt(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const board = this.scene?.geometry[target.dataset.panel ?? ""];
    if (!board) return null;
    const { left, top, width } = boxInWindow(target);
    const zoom = width / board.width;
    return cellAt(board, (event.clientX - left) / zoom, (event.clientY - top) / zoom);
  }

  /**
   * The state under the pointer, if the agent can stand there.
   * @param {MouseEvent} event
   * @returns {number | null}
   */
  stateAt(event) {
    const row = /** @type {HTMLElement | null} */ (
      /** @type {Element} */ (event.target).closest("tr[data-state]")
    );
    if (row) return Number(row.dataset.state);
    const cell = this.cellAt(event);
    return cell !== null && this.isOpen(cell) ? this.#stateIn(cell) : null;
  }

  /** @param {number} cell Whether the agent can stand on it. */
  isOpen(cell) {
    return this.#stateIn(cell) in (this.scene?.table.places ?? {});
  }

  /**
   * The next state in a direction that the agent can stand on or, with none chosen yet, its own.
   * @param {number | null} from
   * @param {number} direction Up, right, down or left.
   * @returns {number | null}
   */
  stateToward(from, direction) {
    if (!this.scene) return null;
    if (from === null) return this.channel("table/focus").step.current;
    const board = this.scene.geometry.world;
    let cell = neighbour(board, Math.floor(from / this.#layers), direction);
    while (cell !== null && !this.isOpen(cell)) cell = neighbour(board, cell, direction);
    return cell === null ? from : this.#stateIn(cell);
  }

  get #layers() {
    return Object.values(this.scene?.geometry ?? {})[0]?.layers ?? 1;
  }

  /** @param {number} cell */
  #stateIn(cell) {
    return cell * this.#layers + this.channel("table/focus").step.layer;
  }

  remove() {
    for (const panel of this.#panels) panel.remove();
    this.box.remove();
  }

  /** @param {LearnerScene} scene */
  #drawScene(scene) {
    const { geometry, figures, inspected, views, captions, hasMoreNumbers, hasColours } = scene;
    const { box } = this;
    find(box, '[data-do="test"]').hidden = !scene.canTest;
    this.#table.hidden = "values" in figures || !geometry.values;
    for (const name of BOARDS) {
      const [section, board] = [find(box, `[data-board="${name}"]`), geometry[name]];
      section.hidden = !board;
      if (!board) continue;
      const [frame, picked] = [find(section, ".frame"), find(section, ".picked")];
      Object.assign(frame.style, { width: `${board.width}px`, height: `${board.height}px` });
      picked.hidden = inspected === null || !(name in figures);
      if (!picked.hidden) cover(picked, board, Math.floor(Number(inspected) / (board.layers ?? 1)));
    }

    // An open menu would close if its options were replaced.
    const [menu, offered] = [part(box, "values"), Object.entries(views.offered)];
    if (String(offered) !== menu.dataset.offered) {
      menu.replaceChildren(...offered.map(([name, title]) => new Option(title, name)));
    }
    Object.assign(menu, { value: views.chosen, hidden: offered.length < 2 });
    menu.dataset.offered = String(offered);
    find(box, ".switch").hidden = !hasMoreNumbers;
    part(box, "legend").hidden = !hasColours;
    for (const [name, text] of [
      ["values-caption", captions.values],
      ["also", captions.also],
    ]) {
      const place = box.querySelector(`[data-part="${name}"]`); // Two learners have no room for them.
      if (place) setText(place, text);
    }
  }
}
