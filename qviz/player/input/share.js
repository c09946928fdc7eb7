/** The Share button: a link to the step on screen, or to the lesson, copied and shown as a QR code. */

import { find, part, setText } from "../dom.js";

const FRESH_LAB = "Typed, that address opens a fresh Lab. This run needs the code or the link.";

/**
 * @param {import("./input.js").Context} context
 * @param {() => Promise<unknown>} saveInstead
 */
export function listenToShare({ root, player, host }, saveInstead) {
  const [dialog, code, box] = ["share", "qr", "link"].map((name) => part(root, name));

  async function share() {
    await player.stop();
    if (!root.isConnected || !host.sharing) return; // They have gone to another page meanwhile.
    const { site, note } = host.sharing;
    const lesson = host.preset?.lesson && `lesson=${encodeURIComponent(host.preset.lesson)}`;
    const address = lesson ? `?${lesson}` : player.address.replace("&present=on", "");
    if (address.startsWith("#")) {
      player.notice.say(
        "This run is too long for a link, so it is saved as a file to send instead.",
      );
      return saveInstead();
    }
    box.value = site + address;
    code.hidden = true;
    setText(part(root, "site"), "");
    setText(part(root, "reach"), note);
    if (!dialog.open) dialog.showModal();
    const what = lesson ? "this lesson" : `step ${player.step}`;
    const said = `${(await copy(box)) ? "Copied" : "Here is"} a link to ${what}.`;
    setText(part(root, "shared"), said);

    const made = (await player.consult({ name: "export", kind: "qr", text: box.value })).export;
    if (!made) return;
    if (made.picture) Object.assign(code, { src: made.picture, hidden: false });
    else setText(part(root, "shared"), `${said} It is too long for a QR code.`);

    const typed = lesson || made.typed;
    const short = (site + (typed ? `?${typed}` : "")).replace(/^http:\/\/|\/$/g, "");
    part(root, "site").style.setProperty("--length", short.length);
    setText(part(root, "site"), short);
    if (!note && typed === null) setText(part(root, "reach"), FRESH_LAB);
  }

  find(root, "[data-share]").addEventListener("click", share);
  box.addEventListener("focus", () => box.select());
}

/**
 * A page served over plain http to a class has no clipboard API, but the old way still works.
 * @param {HTMLInputElement} box
 */
async function copy(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    box.select();
    return document.execCommand("copy");
  }
}
