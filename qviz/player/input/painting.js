/** Painting walls, and moving the goal, while the agent learns. */

import { find, part } from "../dom.js";
import { ARROW_KEYS, cover, neighbour } from "../screen/geometry.js";

/** @import { Learner } from "../screen/learner.js" */

/** @type {Record<string, string>} */
const HINTS = {
  wall: "Click or drag on the map to add a wall. Click a wall to remove it.",
  goal: "Click a cell to move the goal there.",
};

/** @param {import("./input.js").Context} context */
export function listenToPainting({ root, player, screen }) {
  const [bar, boards] = [part(root, "painting"), part(root, "learners")];
  /** @type {string | null} */
  let tool = null;
  /** @type {{brush: string, cells: Set<number>} | null} One brush lasts for a whole drag. */
  let stroke = null;
  let cursorAt = 0;

  /** @param {string | null} chosen */
  function choose(chosen) {
    tool = chosen;
    bar.hidden = !tool;
    root.classList.toggle("painting", Boolean(tool));
    part(bar, "hint").textContent = HINTS[tool ?? ""] ?? "";
    for (const button of bar.querySelectorAll("[data-brush]")) {
      button.ariaPressed = String(button.dataset.brush === tool);
    }
  }

  /**
   * @param {Learner} learner
   * @param {number} cell
   */
  function brushAt(learner, cell) {
    return tool === "wall" && !learner.isOpen(cell) ? "floor" : (tool ?? "");
  }

  /** @param {PointerEvent} event */
  function paint(event) {
    const learner = tool ? screen.learnerAt(event) : undefined;
    const cell = learner?.cellAt(event) ?? null;
    if (event.buttons !== 1) stroke = null;
    if (!learner || cell === null || event.buttons !== 1) return;
    const isFirst = event.type === "pointerdown";
    if (isFirst) stroke = { brush: brushAt(learner, cell), cells: new Set() };
    if (!stroke || stroke.cells.has(cell) || (tool === "goal" && !isFirst)) return;
    stroke.cells.add(cell);
    player.paint(cell, stroke.brush);
  }

  /** @param {any} event */
  function paintByKey(event) {
    const [learner, direction] = [screen.learnerAt(event), ARROW_KEYS.indexOf(event.key)];
    const board = learner?.scene?.geometry.world;
    if (!tool || !learner || !board || event.target.dataset.part !== "cells") return;
    if (direction < 0 && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation(); // Or the same key would inspect a cell.
    if (direction < 0) player.paint(cursorAt, brushAt(learner, cursorAt));
    else cursorAt = neighbour(board, cursorAt, direction) ?? cursorAt;
    cover(find(learner.box, ".cursor"), board, cursorAt);
  }

  for (const type of ["pointerdown", "pointermove"]) boards.addEventListener(type, paint);
  boards.addEventListener("keydown", paintByKey);
  for (const button of root.querySelectorAll("[data-brush]")) {
    button.addEventListener("click", () => choose(button.dataset.brush || null));
  }

  return {
    get isOn() {
      return tool !== null;
    },
    update() {
      const brushes = player.frame?.scene.brushes ?? [];
      for (const button of root.querySelectorAll('[data-brush]:not([data-brush=""])')) {
        button.disabled = !brushes.includes(button.dataset.brush);
      }
      if (tool && !brushes.includes(tool)) choose(null);
    },
    /** @returns {boolean} Whether it was on. */
    close() {
      const wasOn = tool !== null;
      choose(null);
      return wasOn;
    },
  };
}
