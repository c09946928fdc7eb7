/** The More menu, with its files and exports. */

import { download, part } from "../dom.js";
import { pictureOf } from "../screen/plot.js";
import { animationPage } from "./animation.js";
import { listenToShare } from "./share.js";

/** A little more than Python accepts, so that it is Python that refuses a larger file. */
const MOST_BYTES_SENT = 5_000_001;
const USUAL_STRETCH = 200;

/** @param {import("./input.js").Context} context */
export function listenToFiles(context) {
  const { root, player } = context;
  const [menu, chooser, first, last] = ["menu", "chooser", "first", "last"].map((name) =>
    part(root, name),
  );

  /** @param {string} kind */
  async function save(kind) {
    const stretch = { start: Number(first.value), until: Number(last.value) };
    const command = { name: "export", kind, ...(kind === "animation" && stretch) };
    const file = (await player.consult(command)).export;
    if (!file) return;
    const made = file.figure ? pictureOf(file.figure, kind) : file.recording && animationPage(file);
    download(file.name, (await made) ?? file.text);
  }

  const report = (/** @type {Error} */ error) => player.notice.say(error.message);
  part(root, "more").popoverTargetElement = menu;
  listenToShare(context, () => save("run").catch(report));
  menu.addEventListener("beforetoggle", (/** @type {ToggleEvent} */ { newState }) => {
    if (newState !== "open") return;
    player.pause();
    first.value = Math.max(player.step - USUAL_STRETCH, 0);
    last.value = player.step || USUAL_STRETCH;
    const { bottom } = part(root, "more").getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${innerWidth - root.getBoundingClientRect().right}px auto auto`;
    menu.style.translate = `0 min(0px, 100dvh - ${bottom + 8}px - 100%)`; // It stays in the window.
  });
  menu.addEventListener("click", (/** @type {Event} */ { target }) => {
    const button = /** @type {HTMLElement} */ (target).closest("button");
    if (!button) return;
    const kind = button.dataset.save;
    if (kind === "animation" && !(first.reportValidity() && last.reportValidity())) return;
    menu.hidePopover();
    if (kind) save(kind).catch(report);
    else if ("open" in button.dataset) chooser.click();
  });
  chooser.addEventListener("change", async () => {
    const file = await base64(chooser.files[0].slice(0, MOST_BYTES_SENT));
    chooser.value = "";
    if (file) player.open({ file });
    else player.notice.say("That file is empty.");
  });
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64(blob) {
  return new Promise((resolve, onerror) => {
    const reader = new FileReader();
    const onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    Object.assign(reader, { onload, onerror }).readAsDataURL(blob);
  });
}
