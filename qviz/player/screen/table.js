/** The plain Q-table: a row for each state and a column for each action. */

import { element, onChange, same, setText } from "../dom.js";

/** @import { Channel, LearnerScene, Mark } from "../types.js" */

/**
 * @param {HTMLElement} box
 * @returns {(scene: LearnerScene, channel: (name: string) => Channel) => void}
 */
export function tableDrawer(box) {
  /** @type {Record<string, HTMLElement>} */
  let rows = {};
  /** @type {Channel} */
  let drawn = {};

  const build = onChange((/** @type {LearnerScene["table"]} */ { actions, places }) => {
    [rows, drawn] = [{}, {}];
    for (const [state, place] of Object.entries(places)) {
      const heading = element("th", "", element("b", "", state), place);
      rows[state] = element("tr", "", heading, ...actions.map(() => element("td")));
      rows[state].dataset.state = state;
    }
    const headings = ["state", ...actions].map((name) => element("th", "", name));
    const head = element("thead", "", element("tr", "", ...headings));
    const longest = (/** @type {string[]} */ texts) => Math.max(...texts.map((t) => t.length));
    box.style.setProperty("--place", String(longest(Object.values(places))));
    box.style.setProperty("--action", String(Math.max(longest(actions), 8)));
    box.style.setProperty("--actions", String(actions.length));
    box.replaceChildren(element("table", "", head, element("tbody", "", ...Object.values(rows))));
  });

  /** @param {Mark} focus */
  function markStep(focus) {
    for (const cell of box.querySelectorAll(".updated, .source")) {
      cell.classList.remove("updated", "source");
    }
    for (const role of ["source", "updated"]) {
      for (const [state, action] of focus[role]) {
        rows[state].children[action + 1].classList.add(role);
      }
    }
    box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    rows[focus.current].setAttribute("aria-current", "true");
    for (const state of [focus.updated[0]?.[0], focus.current]) reveal(box, rows[state]);
  }

  return (scene, channel) => {
    build(scene.table);
    for (const [state, row] of Object.entries(channel("table/rows"))) {
      if (same(row, drawn[state])) continue;
      const cells = [...rows[state].querySelectorAll("td")];
      fillCells(cells, row);
      if (!row.only) continue;
      // An exit's or a jump's one value spans the row, since it is under none of the headings.
      Object.assign(cells[0], { colSpan: cells.length, className: "only" });
      cells[0].prepend(`${row.only} `);
      for (const cell of cells.slice(1)) cell.hidden = true;
    }
    drawn = channel("table/rows");
    markStep(channel("table/focus").step);
  };
}

/**
 * @param {HTMLElement[]} cells One for each action.
 * @param {Mark} row
 */
export function fillCells(cells, row) {
  cells.forEach((cell, action) => {
    setText(cell, row.texts[action]);
    cell.style.background = row.texts[action] ? row.fills[action] : "";
    cell.style.color = row.inks[action];
    cell.style.fontWeight = row.best.includes(action) ? "700" : "400";
  });
}

/**
 * Scrolls the box, and never the page, until a row shows below the headings.
 * @param {HTMLElement} box
 * @param {HTMLElement | undefined} row
 */
function reveal(box, row) {
  if (!row) return;
  const lowest = row.offsetTop - row.offsetHeight;
  const highest = row.offsetTop + row.offsetHeight - box.clientHeight;
  box.scrollTop = Math.min(Math.max(box.scrollTop, highest), lowest);
}
