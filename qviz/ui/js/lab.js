/** The Lab's own page, or one that gives its player a preset. */

import { HostedPlayer } from "./hosted_player.js";

/** @type {Record<string, HostedPlayer>} They outlast visits to other pages. */
const hosted = {};

/** @param {import("./hosted_player.js").Component} component */
export function render(component) {
  const { parentElement, data } = component;
  if (!parentElement.isConnected) return; // They left while this file was loading.
  if (hosted[data.page]?.data.name !== data.name) {
    hosted[data.page]?.remove();
    hosted[data.page] = new HostedPlayer(parentElement, data, data.preset);
  }
  const { root } = hosted[data.page].mounted;
  if (root.parentElement !== parentElement) parentElement.append(root);
  hosted[data.page].render(component);
  return () => hosted[data.page].pauseIfAway();
}
