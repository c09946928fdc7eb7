/** A player with plain controls, whose Lab is in the page's own Python. */

import { IS_LOCAL } from "../player/address.js";
import { mountControls } from "../player/controls/controls.js";
import { mount } from "../player/mount.js";

/** @import { Preset } from "../player/types.js" */

const ONLY_HERE = "This link opens on this computer only, until the site is put on the web.";

export class Board {
  keys = window;
  sharing = {
    site: location.origin + location.pathname.replace(/index\.html$/, ""),
    note: IS_LOCAL ? ONLY_HERE : "",
  };
  #closing = new AbortController();
  #transport;

  /**
   * @param {import("./pages.js").Context} context
   * @param {{player: HTMLElement, controls: HTMLElement}} boxes
   * @param {{preset?: Preset, codeFor?: string, afterPaint?: () => void}} options
   */
  constructor({ python, declared }, boxes, { preset, codeFor, afterPaint }) {
    this.preset = preset;
    this.#transport = python.openLab(codeFor);
    this.mounted = mount(boxes.player, this.#transport, this);
    const showControls = mountControls(boxes.controls, this.mounted.player, declared, this);
    this.painted = () => {
      showControls();
      afterPaint?.();
    };
    const theme = matchMedia("(prefers-color-scheme: dark)");
    theme.addEventListener("change", this.mounted.refresh, { signal: this.#closing.signal });
  }

  remove() {
    this.#closing.abort();
    this.mounted.remove();
    this.#transport.close();
  }
}
