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

  const button = find(root, "[data-diagnose]");
  button.addEventListener("click", async () => {
    const { preset } = host;
    const permitted = preset && {
      settings: preset.settings ?? [],
      reset: preset.buttons.includes("reset"),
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
  // A lesson has no More menu for it to wait in.
  const onTrouble = onChange((/** @type {boolean} */ isInTrouble) => {
    button.classList.toggle("urgent", isInTrouble);
    if (isInTrouble || host.preset?.lesson) part(root, "extras").prepend(button);
    else find(root, '[data-do="everything"]').before(button);
  });
  function update() {
    onNewStep(player.address);
    onTrouble(player.isInTrouble);
  }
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
