/** The Share button and the File menu. */

import { animationPage } from "./animation.js";
import { element, find, part } from "./dom.js";
import { pictureOf } from "./plot.js";

/** @import { Player } from "./player.js" */

/** A little more than Python accepts, so that it is Python that refuses a larger file. */
const MOST_BYTES_SENT = 5_000_001;
const USUAL_STRETCH = 200;

/**
 * @param {HTMLElement} root
 * @param {Player} player
 */
export function listenToSharing(root, player) {
  const [menu, chooser, first, last] = ["menu", "chooser", "first", "last"].map((name) =>
    part(root, name),
  );

  /** @param {string} kind */
  async function save(kind) {
    const stretch = { start: Number(first.value), until: Number(last.value) };
    const file = (await player.consult("export", { kind, ...(kind === "animation" && stretch) }))
      ?.export;
    if (!file) return;
    const made = file.figure ? pictureOf(file.figure, kind) : file.recording && animationPage(file);
    const href = URL.createObjectURL(new Blob([(await made) ?? file.text]));
    Object.assign(element("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function share() {
    player.pause();
    const address = await player.settledAddress();
    if (address.startsWith("#")) {
      player.say("This run is too long for a link, so it is saved as a file to send instead.");
      return save("run");
    }
    const copied = await copy(location.origin + location.pathname + address);
    player.say(
      copied ? `Copied a link to step ${player.step}.` : "Copy the link in the address bar.",
    );
  }

  const report = (/** @type {Error} */ error) => player.say(error.message);
  find(root, "[data-share]").addEventListener("click", () => share().catch(report));
  menu.addEventListener("beforetoggle", (/** @type {ToggleEvent} */ { newState }) => {
    if (newState !== "open") return;
    player.pause();
    first.value = Math.max(player.step - USUAL_STRETCH, 0);
    last.value = player.step || USUAL_STRETCH;
    const { right, bottom } = find(root, "[popovertarget]").getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${Math.max(innerWidth - right, 0)}px auto auto`;
  });
  menu.addEventListener("click", (/** @type {Event} */ { target }) => {
    const button = /** @type {HTMLElement} */ (target).closest("button");
    if (!button) return;
    const kind = button.dataset.save;
    if (kind === "animation" && !(first.reportValidity() && last.reportValidity())) return;
    menu.hidePopover();
    if (kind) save(kind).catch(report);
    else chooser.click();
  });
  chooser.addEventListener("change", async () => {
    const file = await base64(chooser.files[0].slice(0, MOST_BYTES_SENT));
    chooser.value = "";
    if (file) player.open({ file });
    else player.say("That file is empty.");
  });
}

/**
 * A page served over plain http to a class has no clipboard API, but the old way still works.
 * @param {string} text
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const box = Object.assign(document.createElement("textarea"), { value: text });
    document.body.append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }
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
