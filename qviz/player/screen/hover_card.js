/** The card that shows a cell's numbers in full, beside the pointer. */

import { element, part } from "../dom.js";
import { fillCells } from "./table.js";
import { boxInWindow, zoomOf } from "./zoom.js";

const OFFSET = 16;

/**
 * @param {HTMLElement} root
 * @param {(event: Event) => import("./learner.js").Learner | undefined} learnerAt
 * @returns {() => void} Brings the card up to date.
 */
export function hoverCardDrawer(root, learnerAt) {
  const card = part(root, "card");
  /** @type {PointerEvent | null} */
  let pointer = null;

  function draw() {
    const isOnBoard = pointer && !(/** @type {Element} */ (pointer.target).closest(".table"));
    const learner = pointer && isOnBoard ? learnerAt(pointer) : undefined;
    const state = pointer && learner ? learner.stateAt(pointer) : null;
    card.hidden = state === null;
    if (state === null || !pointer || !learner?.scene) return;
    const { title, actions, places } = learner.scene.table;
    const cells = actions.map(() => element("span"));
    const row = learner.channel("table/rows")[state];
    fillCells(cells, row);
    const pairs = actions.flatMap((action, index) =>
      row.texts[index] ? [element("span", "", row.only ?? action), cells[index]] : [],
    );
    card.replaceChildren(element("b", "", `${title}: ${places[state]}`), ...pairs);
    const zoom = zoomOf(card);
    const [{ left, top }, flipped] = [boxInWindow(root), pointer.clientX > innerWidth - 200 * zoom];
    card.style.left = `${(pointer.clientX - left) / zoom + (flipped ? -OFFSET : OFFSET)}px`;
    card.style.top = `${(pointer.clientY - top) / zoom + OFFSET}px`;
    card.style.translate = flipped ? "-100%" : "";
  }

  for (const type of ["pointermove", "pointerleave"]) {
    part(root, "learners").addEventListener(type, (/** @type {PointerEvent} */ event) => {
      pointer = type === "pointermove" && event.pointerType !== "touch" ? event : null;
      draw();
    });
  }
  return draw;
}
