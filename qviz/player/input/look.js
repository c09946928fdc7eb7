/** What the user has chosen to look at. It goes to the Lab with each request, and into the link. */

import { find } from "../dom.js";

/** As in qviz/saved/options.py. */
const PARTS = ["world", "values", "equation", "td", "chart", "controls"];
const CHARTS = ["td", "chart"];

export class Look {
  choice = {
    show: PARTS,
    /** @type {string[]} By learner. */
    views: [],
    /** If it is empty, the learners' usual one. */
    chart: "",
    all_numbers: false,
    /** @type {number | null} The cell being inspected, */
    cell: null,
    /** and whose it is. */
    learner: 0,
    predict: false,
    revealed: 0,
    /** @type {string | null} The one board to show. */
    enlarged: null,
    presenterCharts: false,
  };
  #root;
  #host;

  /**
   * @param {HTMLElement} root
   * @param {import("../types.js").Host} host
   */
  constructor(root, host) {
    this.#root = root;
    this.#host = host;
  }

  /** For a request. */
  get view() {
    const { enlarged, presenterCharts, ...choice } = this.choice;
    const { lesson, withExact = true } = this.#host.preset ?? {};
    return {
      ...choice,
      show: this.#shown,
      in_lesson: Boolean(lesson),
      has_lessons: !this.#host.without?.includes("lessons"),
      with_exact: withExact,
    };
  }

  /** For a link: only what is not as usual. */
  get parameters() {
    const { show, views, chart, all_numbers } = this.choice;
    const unusual = [
      show.length < PARTS.length && `show=${show}`,
      views.length && `view=${views}`,
      chart && `chart=${chart}`,
      all_numbers && "all_numbers=on",
      this.#isPresenting && "present=on",
    ];
    return unusual.map((text) => (text ? `&${text}` : "")).join("");
  }

  showEverything() {
    this.choice.show = PARTS;
  }

  /** Brings the page's layout and controls into line. */
  apply() {
    const [root, { show, all_numbers, enlarged, presenterCharts }] = [this.#root, this.choice];
    root.dataset.show = this.#shown.join(" ");
    root.classList.toggle("enlarged", enlarged !== null);
    for (const box of root.querySelectorAll('[data-part="all-numbers"]')) box.checked = all_numbers;
    const canEnlarge = show.includes("world") && show.includes("values");
    for (const button of root.querySelectorAll("[data-enlarge]")) button.hidden = !canEnlarge;
    find(root, '[data-do="everything"]').hidden = show.length === PARTS.length;
    const charts = find(root, '[data-do="charts"]');
    charts.hidden = !this.#isPresenting || !CHARTS.some((name) => show.includes(name));
    charts.ariaPressed = String(presenterCharts);
  }

  get #isPresenting() {
    return this.#root.classList.contains("presenting");
  }

  get #shown() {
    const { show, enlarged, presenterCharts } = this.choice;
    const hidden = enlarged || (this.#isPresenting && !presenterCharts) ? [...CHARTS] : [];
    if (enlarged) hidden.push(enlarged === "world" ? "values" : "world");
    return show.filter((name) => !hidden.includes(name));
  }
}
