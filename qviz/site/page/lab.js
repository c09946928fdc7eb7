/** The Lab's page. */

import { addressFollower } from "../player/address.js";
import { element } from "../player/dom.js";
import { Board } from "./board.js";

/**
 * @param {import("./pages.js").Context} context
 * @returns {import("./pages.js").Page}
 */
export function labPage(context) {
  const boxes = { controls: element("aside"), player: element("div") };
  boxes.controls.ariaLabel = "Controls";
  const root = element("div", "page lab", boxes.controls, boxes.player);
  const board = new Board(context, boxes, { afterPaint });
  const { player, refresh, suspend } = board.mounted;
  const address = addressFollower(player);
  let isOpened = false;

  function afterPaint() {
    root.classList.toggle("bare", !board.mounted.root.dataset.show?.includes("controls"));
    context.setAddress(root, address());
  }

  return {
    root,
    async show(link) {
      refresh();
      if (!isOpened || (link && link !== player.lastingAddress.slice(1))) player.open({ link });
      isOpened = true;
      await context.python.ready;
    },
    hide: suspend,
  };
}
