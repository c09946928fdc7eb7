/** Presenter mode: the page as it would be at 1280 × 720, with only the boards and sliders, enlarged. */

import { find, setText } from "../dom.js";

const USUAL = { width: 1280, height: 720 };

/**
 * @param {import("./input.js").Context} context
 * @param {() => void} changed
 * @returns {(wanted?: boolean) => boolean} Turns it on, off or over, and says if that changed it.
 */
export function presenterSwitch({ root, signal }, changed) {
  const button = find(root, '[data-do="present"]');
  const isOn = () => root.classList.contains("presenting");

  function fit() {
    const zoom = Math.max(Math.min(innerWidth / USUAL.width, innerHeight / USUAL.height), 1);
    document.body.style.setProperty("--presenter-zoom", String(zoom));
  }

  function present(wanted = !isOn()) {
    if (wanted === isOn()) return false;
    fit();
    root.classList.toggle("presenting", wanted);
    document.body.classList.toggle("qviz-presenting", wanted);
    setText(button, wanted ? "Leave" : "Present");
    changed();
    // Where the whole screen is refused, the window will do.
    if (wanted) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    return true;
  }

  signal.addEventListener("abort", () => present(false));
  addEventListener("resize", fit, { signal });
  document.addEventListener(
    "fullscreenchange",
    () => document.fullscreenElement || present(false),
    { signal },
  );
  return present;
}
