/** Starts Python before anything else is loaded, since it takes the longest. */

import { Python } from "./python.js";

const TOO_OLD = "qviz could not start. Check your connection and refresh, or try a newer browser.";

/**
 * @typedef {object} Site What publishing has written into the page.
 * @property {string} app The folder of qviz's own files,
 * @property {string} course and that of the teacher's.
 * @property {number} bytes How much the worker has to fetch.
 */

/** @type {Site} */
const site = JSON.parse(document.querySelector("#site")?.textContent ?? "");
const starting = /** @type {HTMLElement} */ (document.querySelector(".starting"));
const [words, detail] = starting.querySelectorAll("p");
const bar = /** @type {HTMLProgressElement} */ (starting.querySelector("progress"));
document.body.classList.toggle("qviz-embedded", self !== top);

/** @param {string} cause */
function fail(cause) {
  [words.textContent, detail.textContent, bar.hidden] = [TOO_OLD, cause, true];
  document.querySelector("main")?.replaceChildren(starting);
}

try {
  const python = new Python(site, (share) => Object.assign(bar, { value: share }), fail);
  const { showPages } = await import("./pages.js");
  await showPages(site, python, starting);
  await python.ready;
  // Browsers offer this only over https or on this machine, and not in every frame.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
} catch (error) {
  fail(String(/** @type {Error} */ (error).message ?? "A file could not be fetched."));
}
