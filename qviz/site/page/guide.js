/** The Guide, which was turned into HTML when the site was published. */

import { element } from "../player/dom.js";

/**
 * @param {import("./pages.js").Context} context
 * @returns {import("./pages.js").Page}
 */
export function guidePage({ site }) {
  const root = element("div", "page guide qviz-lesson lesson-text");
  const loading = fetch(`${site.app}/guide.html`).then(async (response) => {
    root.innerHTML = await response.text();
  });
  return { root, show: () => loading };
}
