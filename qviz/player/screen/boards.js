/** What surrounds the two boards: their size, headings, legend, picked cell and hover card. */

import { element, find, onChange, part, setText } from "../dom.js";
import { cellAt, cover, neighbour } from "./geometry.js";
import { fillCells, tableDrawer } from "./table.js";

/** @import { Frame, Geometry, Mark, Scene } from "../types.js" */

const CARD_OFFSET = 16;

export class Boards {
  /** @type {Frame | null} */
  #frame = null;
  /** @type {PointerEvent | null} */
  #pointer = null;
  #root;
  #card;
  #table;
  #drawTable;
  #drawMenu;
  #drawLegend;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#card = part(root, "card");
    this.#table = part(root, "table");
    this.#drawTable = tableDrawer(this.#table);
    this.#drawMenu = onChange((/** @type {Scene["views"]} */ { offered, chosen }) => {
      const options = Object.entries(offered).map(([name, title]) => new Option(title, name));
      part(root, "values").replaceChildren(...options);
      part(root, "values").value = chosen;
    });
    this.#drawLegend = onChange((/** @type {Mark} */ { low, high, colours }) => {
      const [start, bar, end] = part(root, "legend").children;
      setText(start, low);
      setText(end, high);
      bar.style.background = `linear-gradient(to right, ${colours})`;
    });
    for (const type of ["pointermove", "pointerleave"]) {
      part(root, "boards").addEventListener(type, (/** @type {PointerEvent} */ event) => {
        this.#pointer = type === "pointermove" && event.pointerType !== "touch" ? event : null;
        this.#drawCard();
      });
    }
  }

  /** @param {Frame} frame */
  draw(frame) {
    if (frame.scene !== this.#frame?.scene) this.#drawScene(frame.scene);
    this.#frame = frame;
    this.#drawLegend(frame.channels["values/legend"].scale);
    if (!this.#table.hidden) this.#drawTable(frame);
    this.#drawCard();
  }

  /**
   * The state under the pointer, if the agent can stand there.
   * @param {MouseEvent} event
   * @returns {number | null}
   */
  stateAt(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const row = /** @type {HTMLElement | null} */ (target.closest("tr[data-state]"));
    if (row) return Number(row.dataset.state);
    const scene = this.#frame?.scene;
    const board = scene?.geometry[target.dataset.panel ?? ""];
    if (!scene || !board) return null;
    const { left, top, width } = target.getBoundingClientRect();
    const zoom = width / board.width;
    const state = cellAt(board, (event.clientX - left) / zoom, (event.clientY - top) / zoom);
    return state !== null && state in scene.table.places ? state : null;
  }

  /**
   * The next cell in a direction that the agent can stand on or, with none chosen yet, its own.
   * @param {number | null} from
   * @param {number} direction Up, right, down or left.
   * @returns {number | null}
   */
  cellToward(from, direction) {
    if (!this.#frame) return null;
    const { scene, channels } = this.#frame;
    if (from === null) return channels["table/focus"].step.current;
    let cell = neighbour(scene.geometry.world, from, direction);
    while (cell !== null && !(cell in scene.table.places)) {
      cell = neighbour(scene.geometry.world, cell, direction);
    }
    return cell ?? from;
  }

  /** @param {Scene} scene */
  #drawScene(scene) {
    const root = this.#root;
    root.classList.toggle("stacked", scene.stacked);
    this.#table.hidden = "values" in scene.figures;
    for (const [name, board] of Object.entries(scene.geometry)) {
      const section = find(root, `[data-board="${name}"]`);
      const frame = find(section, ".frame");
      frame.style.width = `${board.width}px`;
      frame.style.height = `${board.height}px`;
      setText(part(root, `${name}-caption`), scene.captions[name]);
      outline(find(section, ".picked"), board, name in scene.figures ? scene.inspected : null);
    }
    this.#drawMenu(scene.views);
    setText(part(root, "also"), scene.captions.also);
  }

  #drawCard() {
    const [card, pointer, frame] = [this.#card, this.#pointer, this.#frame];
    const onTable = pointer && this.#table.contains(/** @type {Node} */ (pointer.target));
    const state = pointer && !onTable ? this.stateAt(pointer) : null;
    card.hidden = state === null;
    if (state === null || !pointer || !frame) return;
    const { title, actions, places } = frame.scene.table;
    const cells = actions.map(() => element("span"));
    fillCells(cells, frame.channels["table/rows"][state]);
    const pairs = actions.flatMap((action, index) => [element("span", "", action), cells[index]]);
    card.replaceChildren(element("b", "", `${title}: ${places[state]}`), ...pairs);
    const zoom = card.currentCSSZoom ?? 1;
    const flipped = pointer.clientX > innerWidth - 200 * zoom;
    card.style.left = `${pointer.clientX / zoom + (flipped ? -CARD_OFFSET : CARD_OFFSET)}px`;
    card.style.top = `${pointer.clientY / zoom + CARD_OFFSET}px`;
    card.style.translate = flipped ? "-100%" : "";
  }
}

/**
 * @param {HTMLElement} box
 * @param {Geometry} board
 * @param {number | null} state
 */
function outline(box, board, state) {
  box.hidden = state === null;
  if (state !== null) cover(box, board, state);
}
