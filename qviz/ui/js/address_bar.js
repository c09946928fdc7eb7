/** Writes a page's address for Python, and tells it to a server that has not seen this visitor. */

import { currentQuery, keepAddress } from "../player/address.js";
import { sendRerunsThrough } from "./reruns.js";

/**
 * @param {{parentElement: HTMLElement, setStateValue: Function,
 *   data: {address?: string, asker?: string}}} component
 */
export function render({ parentElement, setStateValue, data: { address, asker } }) {
  if (!parentElement.isConnected) return; // The visitor left while this file was loading.
  const tell = () => {
    const message = { asker, query: currentQuery(), at: Date.now() };
    if (parentElement.isConnected) setStateValue("message", message);
  };
  sendRerunsThrough(tell);
  if (asker) tell();
  if (address) keepAddress(location.pathname, address);
}
