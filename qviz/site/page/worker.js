/** Runs qviz/site/host.py under Pyodide. Calls and answers are JSON text; anything else is news. */

import createPyodideModule from "../python/pyodide.asm.js";
import { loadPyodide } from "../python/pyodide.js";

const PACKAGES = "/lib/python3.14/site-packages";
const SHARE_FOR_FETCHING = 0.7;

/**
 * Pyodide fetches its own files, and insists on a type for its WebAssembly that not every web
 * space gives. So this goes between: it sets the type, and counts the bytes as they come.
 * @param {number} bytes In all.
 */
function watchFetches(bytes) {
  const plainFetch = fetch;
  let [fetched, told] = [0, 0];
  globalThis.fetch = async (url) => {
    const response = await plainFetch(url).catch(() => null);
    if (!response?.ok) {
      postMessage({ failure: `Could not fetch ${url}` }); // Pyodide would only log it.
      throw new Error(`Could not fetch ${url}`);
    }
    const counter = new TransformStream({
      transform(piece, onward) {
        fetched += piece.length;
        if (fetched - told > bytes / 100) {
          told = fetched;
          postMessage({ progress: Math.min(fetched / bytes, 1) * SHARE_FOR_FETCHING });
        }
        onward.enqueue(piece);
      },
    });
    const type = String(url).endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": type } });
  };
  return () => Object.assign(globalThis, { fetch: plainFetch });
}

/** @param {{course: string, bytes: number}} site */
async function start({ course, bytes }) {
  const [stopWatching, indexURL] = [
    watchFetches(bytes),
    new URL("../python/", import.meta.url).href,
  ];
  const download = async (/** @type {string} */ url) => (await fetch(url)).arrayBuffer();
  // What a student's code prints during play has nowhere to go.
  const quiet = { stdout() {}, stderr() {}, stdin: () => null };
  const [pyodide, packages, teachers] = await Promise.all([
    loadPyodide({ indexURL, createPyodideModule, ...quiet }),
    download(`${indexURL}packages.zip`),
    download(course),
  ]);
  stopWatching();
  postMessage({ progress: 0.85 });
  pyodide.unpackArchive(packages, "zip", { extractDir: PACKAGES });
  pyodide.unpackArchive(teachers, "zip", { extractDir: "/course" });
  return pyodide.runPython('from qviz.site.host import SiteHost; SiteHost("/course").handle');
}

/** @type {(call: string) => string} */
let handle;

addEventListener("message", async ({ data }) => {
  try {
    if (typeof data === "string") return postMessage(handle(data));
    handle = await start(data);
    postMessage({ ready: true });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
