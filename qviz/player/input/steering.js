/** The buttons and keys that move the agent by hand. qviz/figures/words/steering.py lists them. */

import { element, find, onChange } from "../dom.js";

/**
 * @typedef {{action: number, name: string, keys: string[], direction: number | null}} Move
 * @typedef {{moves: Move[], needsARow: boolean}} Steering
 */

/** Of each direction, clockwise from up. */
const DEGREES = [0, 90, 180, 270, 45, 135, 225, 315];

/** @param {import("./input.js").Context} context */
export function steeringControls({ root, player }) {
  const box = find(root, ".steering");
  /** @returns {Steering | undefined} */
  const now = () => player.frame?.channels["run/steering"].step;

  const draw = onChange((/** @type {Steering} */ { moves, needsARow }) => {
    const hadFocus = box.matches(":focus-within");
    box.classList.toggle("in-a-row", needsARow);
    box.replaceChildren(...moves.map(button));
    if (hadFocus) box.firstChild?.focus();
    find(root, '[data-do="steering"]').disabled = !moves.length;
  });

  return {
    /** @param {boolean} [wanted] */
    show(wanted = !root.classList.contains("steered")) {
      root.classList.toggle("steered", wanted);
      find(root, '[data-do="steering"]').ariaPressed = String(wanted);
    },
    /** @param {string} key */
    actionFor: (key) => now()?.moves.find(({ keys }) => keys.includes(key))?.action,
    update: () => now() && draw(/** @type {Steering} */ (now())),
  };
}

/** @param {Move} move */
function button({ action, name, keys, direction }) {
  const arrow = element("i", "icon arrow");
  if (direction !== null) arrow.style.rotate = `${DEGREES[direction]}deg`;
  const made = element("button", "", direction === null ? name : arrow);
  made.dataset.steer = String(action);
  const key = keys.at(-1);
  return Object.assign(made, {
    type: "button",
    ariaLabel: `Steer ${name}`,
    ariaKeyShortcuts: keys.join(" "),
    title: key ? `${name} (${key})` : name,
  });
}
