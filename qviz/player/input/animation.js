/** Packs some frames, with the very code that draws the Lab, into one page that needs no server. */

import { fetchStyles, fetchText, PLOTLY } from "../assets.js";

const ENTRY = "offline.js";
const IMPORT = /from "(\.[\w./]+)"/g;

/** @param {{title: string, chart: string, recording: object}} animation */
export async function animationPage({ title, chart, recording }) {
  const [plotly, markup, ...styles] = await Promise.all([
    fetchText(PLOTLY),
    fetchText("player.html"),
    fetchStyles(),
    fetchText("styles/offline.css"),
  ]);
  const imports = await modulesFrom(ENTRY, {});
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>${styles.join("\n")}</style>
<script type="importmap">${inert({ imports })}</script>
<script type="application/json" id="animation">${inert({ title, chart, recording })}</script>
<script>${plotly}</script>
<h1></h1>
${markup}
<script type="module">import "qviz/${ENTRY}";</script>
</html>
`;
}

/**
 * A module and all that it imports, as data URLs under names for an import map.
 * @param {string} name
 * @param {Record<string, string>} found
 */
async function modulesFrom(name, found) {
  if (`qviz/${name}` in found) return found;
  const source = await fetchText(name);
  const resolved = (/** @type {string} */ path) => new URL(path, `file:/${name}`).pathname.slice(1);
  const renamed = source.replace(IMPORT, (_, path) => `from "qviz/${resolved(path)}"`);
  found[`qviz/${name}`] = `data:text/javascript;charset=utf-8,${encodeURIComponent(renamed)}`;
  for (const [, path] of source.matchAll(IMPORT)) await modulesFrom(resolved(path), found);
  return found;
}

/**
 * JSON that cannot close the script element that it stands in.
 * @param {object} value
 */
function inert(value) {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
