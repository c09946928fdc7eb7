/** Compare's classics, which were run when the site was published: see qviz/publish/classics.py. */

import { element, isDark } from "../player/dom.js";
import { drawScalable } from "../player/screen/plot.js";

const NOTE =
  "These were run in advance. To run experiments of your own, install qviz and open its Compare page.";

/**
 * @param {import("./pages.js").Context} context
 * @returns {import("./pages.js").Page}
 */
export function comparePage({ site, setAddress }) {
  const [choices, finding] = [element("div", "choices"), element("p")];
  const [chart, map, table] = ["chart", "map", ""].map((name) => element("div", name));
  const [link, notes] = [element("a", "button", "Open one run in the Lab"), element("p", "small")];
  const path = element("div", "", element("b", "", "Typical greedy path"), map);
  const beside = element("div", "beside", path, table, link);
  const root = element("div", "page compare qviz-lesson", choices, finding, chart, beside, notes);
  const loading = fetch(`${site.app}/classics.json`).then((response) => response.json());
  let chosen = 0;

  async function draw() {
    const { classics, tools } = await loading;
    if (!root.isConnected) return;
    const classic = classics[chosen] ?? classics[0];
    const drawn = structuredClone(classic[isDark(root) ? "dark" : "light"]);
    if (!choices.children.length) {
      for (const [n, { title }] of classics.entries()) {
        choices.appendChild(element("button", "", title)).addEventListener("click", () => {
          chosen = n;
          draw();
        });
      }
    }
    for (const button of choices.children)
      button.ariaPressed = String(button.textContent === classic.title);
    [finding.textContent, notes.textContent] = [classic.finding, `${classic.method} ${NOTE}`];
    table.innerHTML = drawn.table;
    link.href = `./${classic.address}`;
    drawScalable(chart, drawn.chart, tools);
    path.hidden = !drawn.map;
    if (drawn.map) drawScalable(map, drawn.map);
    setAddress(root, `?page=compare${chosen ? `&classic=${chosen + 1}` : ""}`);
  }

  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  return {
    root,
    show(query) {
      if (query) chosen = Number(new URLSearchParams(query).get("classic") ?? 1) - 1 || 0;
      return draw();
    },
  };
}
