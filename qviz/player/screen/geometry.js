/** Between a board's cells, or a graph's nodes, and its pixels. See qviz/figures/boards. */

/** @import { Geometry } from "../types.js" */

/** Up, right, down and left. */
export const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/**
 * @param {Geometry} board
 * @param {number} x
 * @param {number} y
 * @returns {number | null}
 */
export function cellAt(board, x, y) {
  if (board.nodes) {
    const node = board.nodes.findIndex(
      ([left, top, width, height]) => x >= left && x < left + width && y >= top && y < top + height,
    );
    return node < 0 ? null : node;
  }
  const { margin, cellWidth, cellHeight } = board;
  return cellIn(board, Math.floor((y - margin) / cellHeight), Math.floor((x - margin) / cellWidth));
}

/**
 * A graph's nodes are taken in order: right and down lead to the next.
 * @param {Geometry} board
 * @param {number} cell
 * @param {number} direction An index into ARROW_KEYS.
 * @returns {number | null} Null past an edge.
 */
export function neighbour(board, cell, direction) {
  const [down, right] = [[-1, 0, 1, 0][direction], [0, 1, 0, -1][direction]];
  if (board.nodes) return board.nodes[cell + down + right] ? cell + down + right : null;
  return cellIn(board, Math.floor(cell / board.columns) + down, (cell % board.columns) + right);
}

/**
 * @param {Geometry} board
 * @param {number} row
 * @param {number} column
 */
function cellIn({ columns, rows }, row, column) {
  return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : null;
}

/**
 * Lays an element over a cell.
 * @param {HTMLElement} box
 * @param {Geometry} board
 * @param {number} cell
 */
export function cover(box, { nodes, margin, columns, cellWidth, cellHeight }, cell) {
  const [left, top, width, height] = (
    nodes?.[cell] ?? [
      margin + (cell % columns) * cellWidth,
      margin + Math.floor(cell / columns) * cellHeight,
      cellWidth,
      cellHeight,
    ]
  ).map((pixels) => `${pixels}px`);
  Object.assign(box.style, { left, top, width, height });
}
