/** The keyboard's shortcuts, and when a control keeps a key for itself. */

/** @type {Record<string, string>} Page Up and Page Down are what a presenter's clicker sends. */
const SHORTCUTS = {
  " ": "toggle",
  s: "step",
  pagedown: "step",
  b: "back",
  pageup: "back",
  e: "episode",
  t: "test",
  p: "present",
  escape: "close",
};
const OPEN_POPUP = '[role="dialog"], [role="listbox"], [role="tooltip"]';
/** A menu whose list is showing. Safari before 26.5 has no `:open`, and `matches` would throw. */
const OPEN_MENU = CSS.supports("selector(:open)") ? "select:open, option" : "option";

/** Controls that have no use for a key once the mouse has finished with them. */
const CLICKABLE =
  '[type="radio"], [type="checkbox"], [role="combobox"][aria-expanded="false"], button, summary';

/**
 * @param {import("./input.js").Context} context
 * @param {Record<string, () => void>} commands
 * @param {(key: string) => number | undefined} actionFor
 * @param {(action: number) => void} steer
 */
export function listenToKeys({ root, player, host, signal }, commands, actionFor, steer) {
  const [area, options] = [host.keys ?? root, { capture: true, signal }];
  // A control keeps its own keys if the keyboard led to it. One that was merely clicked does not,
  // or Space would press Step again and the arrows would change the speed.
  let usingMouse = false;
  area.addEventListener(
    "pointerdown",
    () => {
      usingMouse = true;
    },
    options,
  );

  area.addEventListener(
    "keydown",
    (/** @type {any} */ event) => {
      if (event.key === "Tab") usingMouse = false;
      if (event.key === "Escape" && document.querySelector(OPEN_POPUP)) return;
      // Safari before 17.4 has no `checkVisibility`.
      if (!root.getClientRects().length || event.ctrlKey || event.metaKey || event.altKey) return;
      if (root.querySelector(":popover-open, dialog[open]")) return;
      const target = /** @type {HTMLElement} */ (event.target);
      const ours = root.contains(target) && !target.matches(`input, ${OPEN_MENU}`);
      const clicked = usingMouse && (ours || target.matches(CLICKABLE));
      if (!clicked && ownsKey(target, event.key)) return;

      const command = SHORTCUTS[event.key.toLowerCase()];
      const action = actionFor(event.key) ?? -1;
      if (!command && action < 0) return;
      // A lesson leaves out the keys along with their buttons.
      const control = command ? `[data-do="${command}"]` : "[data-steer]";
      const isOffered = !root.querySelector(control)?.closest("[data-offer][hidden]");
      if (!isOffered && !target.matches('input[type="range"]')) return;
      event.preventDefault();
      event.stopPropagation(); // Or a slider that still has the focus would act on it too.
      if (!isOffered) return;
      if (event.repeat && (command === "toggle" || player.busy)) return;
      if (command) commands[command]();
      else steer(action);
    },
    options,
  );
}

/**
 * @param {HTMLElement} target
 * @param {string} key
 */
function ownsKey(target, key) {
  if (target.matches('input[type="range"], [role="application"], .table'))
    return key.startsWith("Arrow");
  if (target.closest('[role="listbox"], [role="menu"], [role="dialog"]')) return true;
  if (key === "Escape") return target.matches(OPEN_MENU);
  if (key.startsWith("Page") && !target.matches(`textarea, [aria-expanded="true"], ${OPEN_MENU}`))
    return false; // From a clicker.
  if (target.matches("input, textarea, select, option")) return true;
  return key === " " && target.matches("button, summary");
}
