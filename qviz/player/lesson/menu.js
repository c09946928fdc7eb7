/** The menu of lessons, and the counter of those that are done, behind which they can be forgotten. */

import { find, onChange, setText } from "../dom.js";

const MARKUP = `
  <select aria-label="Lesson"></select>
  <button type="button" name="count"></button>
  <div popover role="dialog" aria-label="My answers">
    <button type="button" name="ask">Forget my answers</button>
    <div hidden>
      <p>Forget your name, and your answers to every lesson? This cannot be undone.</p>
      <button type="button" name="keep" class="primary">Keep them</button>
      <button type="button" name="forget">Yes, forget them</button>
    </div>
  </div>`;

/**
 * @param {HTMLElement} box
 * @param {(lesson: string) => void} open
 * @param {() => void} forget
 * @returns {(panel: import("./lessons.js").Panel) => void}
 */
export function menuDrawer(box, open, forget) {
  Object.assign(box, { innerHTML: MARKUP, hidden: true });
  const [menu, count, popover] = box.children;

  /** @param {boolean} isAsking */
  function confirm(isAsking) {
    find(popover, '[name="ask"]').hidden = isAsking;
    find(popover, "div").hidden = !isAsking;
    find(popover, `[name="${isAsking ? "keep" : "ask"}"]`).focus();
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    ask: () => confirm(true),
    keep: () => confirm(false),
    forget() {
      popover.hidePopover();
      forget();
    },
  };
  popover.addEventListener("click", ({ target }) => actions[target.name]?.());
  popover.addEventListener("beforetoggle", () => {
    const { bottom, left } = box.getBoundingClientRect();
    popover.style.inset = `${bottom + 4}px auto auto ${left}px`;
    confirm(false);
  });
  count.popoverTargetElement = popover;
  menu.addEventListener("change", () => open(menu.value));

  const drawOptions = onChange((/** @type {string[][]} */ options) =>
    menu.replaceChildren(...options.map(([title, key]) => new Option(title, key))),
  );
  return ({ menu: lessons, lesson }) => {
    drawOptions(lessons.map(({ title, key }) => [title, key]));
    [menu.value, box.hidden] = [lesson, false];
    setText(count, `${lessons.filter(({ passed }) => passed).length} of ${lessons.length}`);
  };
}
