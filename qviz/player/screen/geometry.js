/** Between a board's cells and its pixels. qviz/figures/boards/geometry.py describes the board. */

/** @import { Geometry } from "../types.js" */

/**
 * @param {Geometry} board
 * @param {number} x
 * @param {number} y
 * @returns {number | null}
 */
export function cellAt({ margin, cellWidth, cellHeight, columns, rows }, x, y) {
  const column = Math.floor((x - margin) / cellWidth);
  const row = Math.floor((y - margin) / cellHeight);
  return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : null;
}

/** In the order of the actions. */
export const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/**
 * @param {Geometry} board
 * @param {number} state
 * @param {number} direction Up, right, down or left.
 * @returns {number | null} Null past an edge.
 */
export function neighbour({ columns, rows }, state, direction) {
  const row = Math.floor(state / columns) + [-1, 0, 1, 0][direction];
  const column = (state % columns) + [0, 1, 0, -1][direction];
  return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : null;
}

/**
 * Lays an element over a cell.
 * @param {HTMLElement} box
 * @param {Geometry} board
 * @param {number} state
 */
export function cover(box, board, state) {
  Object.assign(box.style, {
    left: `${board.margin + (state % board.columns) * board.cellWidth}px`,
    top: `${board.margin + Math.floor(state / board.columns) * board.cellHeight}px`,
    width: `${board.cellWidth}px`,
    height: `${board.cellHeight}px`,
  });
}
