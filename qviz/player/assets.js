/** Fetches markup, styles and Plotly, all from the player's own host. */

import { element } from "./dom.js";
import { addressOf } from "./file_address.js";

export const PLOTLY = "../plotly/plotly.min.js";

/** @param {string} path */
export async function fetchText(path) {
  const response = await fetch(addressOf(path));
  if (!response.ok) throw new Error(`Could not fetch ${path}. Refresh the page and try again.`);
  return response.text();
}

/** All that player.css imports, as one sheet. */
export async function fetchStyles() {
  const paths = [...(await fetchText("player.css")).matchAll(/"(.+)"/g)].map(([, path]) => path);
  return (await Promise.all(paths.map(fetchText))).join("\n");
}

/** @type {Promise<unknown> | undefined} */
let included;

/** Puts the styles and Plotly in the page, once. */
export function includeAssets() {
  included ??= Promise.all([
    fetchStyles().then((styles) => document.head.append(element("style", "", styles))),
    new Promise((onload, onerror) => {
      const src = addressOf(PLOTLY);
      document.head.append(Object.assign(element("script"), { src, onload, onerror }));
    }),
  ]);
  return included;
}
