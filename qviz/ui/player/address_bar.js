/** Writes a page's address for Python, and tells it to a server that has not seen this visitor. */

import { keepAddress, rememberedAddress } from "./play/address.js";
import { sendRerunsThrough } from "./play/reruns.js";

/**
 * @param {{parentElement: HTMLElement, setStateValue: Function,
 *   data: {address?: string, asker?: string}}} component
 */
export function render({ parentElement, setStateValue, data: { address, asker } }) {
  if (!parentElement.isConnected) return; // The visitor left while this file was loading.
  const tell = () => {
    const query = (location.search || location.hash || rememberedAddress()).slice(1);
    const message = { asker, query: query.includes("=") ? query : "", at: Date.now() };
    if (parentElement.isConnected) setStateValue("message", message);
  };
  sendRerunsThrough(tell);
  if (asker) tell();
  if (address) keepAddress(location.pathname, address);
}
