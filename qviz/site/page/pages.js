/** Shows the page that the address names. They share one document, so Python starts only once. */

import { keepAddress } from "../player/address.js";
import { comparePage } from "./compare.js";
import { guidePage } from "./guide.js";
import { labPage } from "./lab.js";
import { lessonsPage } from "./lessons.js";

/**
 * @typedef {object} Page
 * @property {HTMLElement} root
 * @property {(query: string) => Promise<unknown>} show Resolves once there is something to see.
 *   With no query, it shows what it showed last.
 * @property {() => void} [hide]
 *
 * @typedef {object} Context
 * @property {import("./start.js").Site} site
 * @property {import("./python.js").Python} python
 * @property {import("../player/controls/controls.js").Declared} declared
 * @property {(page: HTMLElement, address: string | null) => void} setAddress
 */

const MAKERS = { lab: labPage, lessons: lessonsPage, compare: comparePage, guide: guidePage };

/**
 * @param {import("./start.js").Site} site
 * @param {import("./python.js").Python} python
 * @param {HTMLElement} starting It covers a page that is not ready.
 */
export async function showPages(site, python, starting) {
  const declared = await (await fetch(`${site.course}/controls.json`)).json();
  /** @type {Record<string, Page>} */
  const pages = {};
  /** @type {Page | undefined} */
  let shown;
  /** @type {Context["setAddress"]} */
  const setAddress = (root, address) => root.isConnected && keepAddress(location.pathname, address);

  async function follow() {
    const { name, query } = readAddress();
    // This replaces any address that the last page had yet to write.
    keepAddress(location.pathname, location.search + location.hash);
    pages[name] ??= MAKERS[name]({ site, python, declared, setAddress });
    const page = pages[name];
    if (page !== shown) {
      shown?.hide?.();
      shown?.root.remove();
      starting.before(page.root);
      scrollTo(0, 0);
    }
    [shown, starting.hidden] = [page, false];
    for (const link of document.querySelectorAll("nav a")) {
      const isCurrent = link.search === `?page=${name}`;
      link.ariaCurrent = isCurrent ? "page" : null;
      if (isCurrent) document.title = `${link.textContent} · qviz`;
    }
    await page.show(query);
    if (page === shown) starting.hidden = true;
  }

  addEventListener("popstate", follow);
  addEventListener("click", (/** @type {any} */ event) => {
    const link = event.target.closest?.('a[href^="./"]');
    if (!link || link.pathname !== new URL("./", location.href).pathname) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || link.target) return;
    event.preventDefault();
    history.pushState(null, "", location.pathname + link.search + link.hash);
    follow();
  });
  await follow();
}

/** A long link follows a "#", since servers refuse long queries. */
function readAddress() {
  const query = (location.search || location.hash).slice(1);
  const fields = new URLSearchParams(query);
  if (fields.has("lesson")) return { name: "lessons", query };
  const name = fields.get("page") ?? "";
  if (!Object.hasOwn(MAKERS, name)) return { name: "lab", query: query.includes("=") ? query : "" };
  fields.delete("page");
  return { name, query: String(fields) };
}
