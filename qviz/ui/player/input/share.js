/** The Share button: a link to the step on screen, or to the lesson, copied and shown as a QR code. */

import { find, part, setText } from "../dom.js";

/** @import { Player } from "../play/player.js" */

const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];
const ONLY_HERE =
  "This link opens on this computer only. For a class, start with: qviz --host 0.0.0.0";
const FRESH_LAB = "Typed, that address opens a fresh Lab. This run needs the code or the link.";

/**
 * @param {HTMLElement} root Its `data-class-site` is where others can reach this server, if known.
 * @param {Player} player
 * @param {() => Promise<unknown>} saveInstead
 */
export function listenToShare(root, player, saveInstead) {
  const [dialog, code, box] = ["share", "qr", "link"].map((name) => part(root, name));

  async function share() {
    player.pause();
    const settled = await player.settledAddress();
    if (!root.isConnected) return; // They have gone to another page meanwhile.
    const lesson = player.stage && `lesson=${encodeURIComponent(player.stage)}`;
    const address = lesson ? `?${lesson}` : settled;
    if (address.startsWith("#")) {
      player.say("This run is too long for a link, so it is saved as a file to send instead.");
      return saveInstead();
    }
    const local = THIS_MACHINE.includes(location.hostname);
    const site = ((local && root.dataset.classSite) || location.origin) + location.pathname;
    const reachable = !local || root.dataset.classSite;
    box.value = site + address;
    code.hidden = true;
    setText(part(root, "site"), "");
    setText(part(root, "reach"), reachable ? "" : ONLY_HERE);
    if (!dialog.open) dialog.showModal();
    const what = lesson ? "this lesson" : `step ${player.step}`;
    const said = `${(await copy(box)) ? "Copied" : "Here is"} a link to ${what}.`;
    setText(part(root, "shared"), said);

    const made = (await player.consult("export", { kind: "qr", text: box.value }))?.export;
    if (!made) return;
    if (made.picture) Object.assign(code, { src: made.picture, hidden: false });
    else setText(part(root, "shared"), `${said} It is too long for a QR code.`);

    const typed = lesson || made.typed;
    const short = (site + (typed ? `?${typed}` : "")).replace(/^http:\/\/|\/$/g, "");
    part(root, "site").style.setProperty("--length", short.length);
    setText(part(root, "site"), short);
    if (reachable && typed === null) setText(part(root, "reach"), FRESH_LAB);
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
