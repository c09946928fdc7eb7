/** Writes a page's address for Python, and tells it to a server that has not seen this visitor. */

import { keepAddress } from "./play/address.js";
import { sendRerunsThrough } from "./play/reruns.js";

/** @type {Map<string, string>} By path, so that each page's outlasts a visit to another. */
const held = new Map();

/**
 * @param {{parentElement: HTMLElement, setStateValue: Function,
 *   data: {address?: string, asker?: string}}} component
 */
export function render({ parentElement, setStateValue, data: { address, asker } }) {
  const path = location.pathname;
  const tell = () => {
    const query = (held.get(path) ?? (location.search || location.hash)).slice(1);
    const message = { asker, query: query.includes("=") ? query : "", at: Date.now() };
    if (parentElement.isConnected) setStateValue("message", message);
  };
  sendRerunsThrough(tell);
  if (asker) tell();
  if (!address) return;
  held.set(path, address);
  keepAddress(path, () => address);
}
