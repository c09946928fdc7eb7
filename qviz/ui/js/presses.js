/** Tells Python of a press on one of Streamlit's buttons, in a message that outlasts a drop. */

/** @type {(target: Element) => void} */
let report = () => {};

/** @param {{setStateValue: Function, data: {keys: string[], listener: string}}} component */
export function render({ setStateValue, data: { keys, listener } }) {
  report = (target) => {
    const key = keys.find((key) => target.closest(`.st-key-${key} button:enabled`));
    if (key) setStateValue("message", { key, listener, at: Date.now() });
  };
}

addEventListener("click", ({ target }) => report(/** @type {Element} */ (target)));
