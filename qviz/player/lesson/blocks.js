/** Draws a lesson's text. The HTML is qviz/lessons/text.py's, which has escaped the author's words. */

import { element } from "../dom.js";

/**
 * @param {HTMLElement} box
 * @returns {(blocks: Record<string, string>) => HTMLElement[]} Gives the blocks that changed.
 */
export function blocksDrawer(box) {
  /** @type {Map<string, {node: HTMLElement, html: string}>} */
  let drawn = new Map();
  return (blocks) => {
    const focused = /** @type {HTMLInputElement} */ (document.activeElement);
    const [hadFocus, before] = [box.contains(focused), drawn];
    const changed = [];
    drawn = new Map();
    for (const [name, html] of Object.entries(blocks)) {
      const node = before.get(name)?.node ?? element("div");
      if (before.get(name)?.html !== html) {
        Object.assign(node, { innerHTML: html, tabIndex: -1 }).dataset.block = name;
        changed.push(node);
      }
      drawn.set(name, { node, html });
    }
    const nodes = [...drawn.values()].map(({ node }) => node);
    for (const child of [...box.children]) if (!nodes.includes(child)) child.remove();
    nodes.forEach((node, n) => {
      if (box.children[n] !== node) box.insertBefore(node, box.children[n] ?? null);
    });
    // Or a keyboard would be sent back to the top of the page.
    if (hadFocus && !focused.isConnected) {
      changed[0]?.focus({ preventScroll: true });
    }
    return changed;
  };
}
