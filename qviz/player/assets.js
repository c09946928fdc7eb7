/** Fetches markup, styles and Plotly, all from this server. */

import { element } from "./dom.js";

/** @param {string} path Relative to the player's folder. */
const address = (path) => new URL(path, import.meta.url).href;

export const PLOTLY = "../plotly/plotly.min.js";

/** @param {string} path */
export async function fetchText(path) {
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`Could not fetch ${path}. Refresh the page and try again.`);
  return response.text();
}

/** @type {Promise<unknown> | undefined} */
let included;

/** Puts the styles and Plotly in the page, once. */
export function includeAssets() {
  const include = (/** @type {string} */ tag, /** @type {object} */ attributes) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(element(tag), attributes, { onload, onerror }));
    });
  included ??= Promise.all([
    include("link", { rel: "stylesheet", href: address("player.css") }),
    include("script", { src: address(PLOTLY) }),
  ]);
  return included;
}
