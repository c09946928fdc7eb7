/** Presenter mode's zoom, which Safari before 26.4 neither reports nor counts in a box's size. */

import { part } from "../dom.js";

/** @param {Element} node */
export function zoomOf(node) {
  return node.currentCSSZoom ?? (Number(getComputedStyle(node).getPropertyValue("--zoom")) || 1);
}

/**
 * Where an element is, in the same pixels as the pointer.
 * @param {Element} node
 */
export function boxInWindow(node) {
  const { left, top, width } = node.getBoundingClientRect();
  const uncounted = node.currentCSSZoom ? 1 : zoomOf(node);
  return { left: left * uncounted, top: top * uncounted, width: width * uncounted };
}

/**
 * Browsers disagree on relative units under a zoom: WebKit enlarges a font in cqw twice, and has
 * already divided the window's units. So while there is a zoom, the styles get them in pixels.
 * @param {HTMLElement} root
 */
export function pinUnits(root) {
  const zoom = zoomOf(root);
  const { clientWidth } = part(root, "learners");
  const wholes = { "--cqw": clientWidth, "--vw": innerWidth / zoom, "--dvh": innerHeight / zoom };
  for (const [unit, whole] of Object.entries(wholes)) {
    root.style.setProperty(unit, zoom === 1 ? "" : `${whole / 100}px`);
  }
}
