/** One view of the widget: a player and plain controls, whose Lab is in the notebook's Python. */

import { mountControls } from "../player/controls/controls.js";
import { element, isDark } from "../player/dom.js";
import { mount } from "../player/mount.js";

const MS_BETWEEN_REPORTS = 300; // During play.
const NO_KERNEL = "This Lab's Python has stopped. Run its cell again.";

/**
 * @param {import("./loader.js").Model} model
 * @param {HTMLElement} box
 * @returns {Promise<() => void>} Removes it.
 */
export async function showLab(model, box) {
  const view = String(Math.random());
  /** @type {(answer: any) => void} */
  let answered = () => {};
  /** @param {object} message */
  function tell(message) {
    try {
      model.send({ view, ...message });
      return true;
    } catch {
      return false; // The kernel has been restarted or shut down.
    }
  }
  const ask = (/** @type {object} */ message) =>
    new Promise((resolve) => {
      answered = resolve;
      if (!tell(message)) resolve({ problem: NO_KERNEL });
    });
  /** @param {{to: string, answer?: string}} message */
  function receive({ to, answer }) {
    if (to !== view) return;
    if (answer) answered(JSON.parse(answer));
    else open();
  }
  model.on("msg:custom", receive);
  const declared = await ask({ hello: true });

  const [controls, board] = [element("aside"), element("div")];
  const root = element("div", "qviz-plain qviz-notebook", element("div", "", controls, board));
  root.tabIndex = -1;
  // JupyterLab would take an arrow key from a slider, and D D would delete the cell.
  root.addEventListener("keydown", (event) => {
    const { ctrlKey, metaKey, shiftKey, key } = event;
    if (!ctrlKey && !metaKey && !(shiftKey && key === "Enter")) event.stopPropagation();
  });
  box.replaceChildren(root);

  const host = { keys: root, without: ["share", "present", "lessons"], painted };
  const { player, refresh, remove } = mount(board, { send: (request) => ask({ request }) }, host);
  const showControls = mountControls(controls, player, declared, {});
  let reported = { address: "", at: 0 };

  /** Python has the run. The link only keeps how it is being looked at. */
  function open() {
    const relearn = player.relearning ? "&relearn=on" : "";
    player.open({ link: player.frame ? `speed=${player.speed}${relearn}${player.look}` : "" });
    reported = { address: "", at: 0 };
  }

  function painted() {
    showControls();
    const [{ address, step }, at] = [player, performance.now()];
    if (player.busy || player.isChoosing || player.progress !== null) return;
    if (address === reported.address || (player.playing && at - reported.at < MS_BETWEEN_REPORTS))
      return;
    reported = { address, at };
    tell({ shows: step });
  }

  function followTheme() {
    root.style.colorScheme = isDark(box) ? "dark" : "light";
    refresh();
  }
  // A notebook takes cells out of the page as it scrolls, and changes its theme in several steps.
  const [resizes, themes] = [new ResizeObserver(followTheme), new MutationObserver(followTheme)];
  resizes.observe(root);
  themes.observe(document.body, { attributes: true, childList: true });
  followTheme();
  open();

  return () => {
    for (const observer of [resizes, themes]) observer.disconnect();
    model.off("msg:custom", receive);
    remove();
    tell({ goodbye: true });
  };
}
