/** The "Why isn't it learning?" panel, which takes the place of the charts. */

import { find, onChange, part, setText } from "../dom.js";

/** @param {import("./input.js").Context} context */
export function listenToDiagnosis({ root, player, host }) {
  const [panel, follow] = [part(root, "diagnosis"), part(root, "follow")];
  /** @type {object | null} */
  let remedy = null;

  /** @param {{finding: string, advice: string, remedy: object | null}} [verdict] */
  function show(verdict) {
    remedy = verdict?.remedy ?? null;
    setText(part(root, "finding"), verdict?.finding ?? "");
    setText(part(root, "advice"), verdict?.advice ?? "");
    [panel.hidden, follow.hidden] = [!verdict, !remedy];
  }

  find(root, "[data-diagnose]").addEventListener("click", async () => {
    const { lesson } = host;
    const permitted = lesson && {
      settings: lesson.settings,
      reset: lesson.buttons.includes("reset"),
    };
    show({ finding: "Trying some remedies…", advice: "", remedy: null });
    const { verdict } = await player.consult({ name: "diagnose", ...permitted });
    update(); // Records the step now, so that the next paint does not close the verdict.
    show(verdict);
  });
  follow.addEventListener("click", () => {
    if (remedy) player.follow(remedy);
    show();
  });

  // A verdict is about one step, so it closes when the step changes.
  const onNewStep = onChange(() => show());
  const update = () => onNewStep(player.address);
  return {
    update,
    /** @returns {boolean} Whether it was open. */
    close() {
      const wasOpen = !panel.hidden;
      show();
      return wasOpen;
    },
  };
}
