/** The two panels that take the place of the charts: Predict, and "Why isn't it learning?". */

import { element, find, onChange, part, setText } from "../dom.js";

/**
 * @import { Player } from "../play/player.js"
 * @import { Screen } from "../screen/screen.js"
 */

/**
 * @param {HTMLElement} root
 * @param {Player} player
 * @param {Screen} screen
 * @param {(choice: Partial<Screen["choice"]>) => void} choose
 * @returns {{close: () => boolean, follow: () => void}} `close` says if anything was open.
 */
export function listenToCoach(root, player, screen, choose) {
  const [quiz, guess, marking, diagnosis] = ["quiz", "guess", "marking", "diagnosis"].map((name) =>
    part(root, name),
  );
  const toggle = find(root, '[data-coach="predict"]');
  const reveal = () => choose({ revealed: player.step });

  /** @type {Record<string, () => unknown>} */
  const actions = {
    predict() {
      const predict = !screen.choice.predict;
      diagnosis.hidden = true;
      player.pause();
      choose({ predict, revealed: player.step, cell: null });
      if (predict) player.move(1);
    },
    reveal,
    next: () => player.move(1),
    async diagnose() {
      const findings = (await player.consult("diagnose"))?.findings ?? [];
      const lines = findings.map((/** @type {string[]} */ [, fact, advice]) =>
        element("p", "", `${fact} `, element("b", "", advice)),
      );
      part(root, "findings").replaceChildren(...lines);
      diagnosis.hidden = false;
    },
  };
  for (const [name, action] of Object.entries(actions)) {
    find(root, `[data-coach="${name}"]`).addEventListener("click", action);
  }

  find(quiz, "form").addEventListener("submit", async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (guess.readOnly) return player.move(1);
    const mark = (await player.consult("guess", { text: guess.value }))?.mark;
    if (!mark) return;
    setText(marking, mark.words);
    marking.className = mark.right ? "positive" : "reward";
    if (mark.right) reveal();
  });

  // What was said about one step is not true of another.
  const onNewStep = onChange(() => {
    diagnosis.hidden = true;
    guess.value = "";
    setText(marking, "");
  });
  const onAsking = onChange((/** @type {[boolean, string]} */ [asking]) => {
    guess.readOnly = !asking;
    if (!asking) return;
    guess.focus({ preventScroll: true });
    find(root, ".story").scrollIntoView({ block: "nearest" }); // On a phone it is far down.
  });

  return {
    follow() {
      const { frame, address } = player;
      if (!frame) return;
      quiz.hidden = !frame.scene.predicting;
      toggle.ariaPressed = String(!quiz.hidden);
      toggle.disabled = !frame.scene.predictable;
      onNewStep(address);
      onAsking([frame.channels["story/told"].step.asking, address]);
    },
    close() {
      // Not whether the quiz shows, which lags behind, or a second Esc would be spent on it too.
      if (diagnosis.hidden && (toggle.disabled || !screen.choice.predict)) return false;
      if (diagnosis.hidden) choose({ predict: false });
      diagnosis.hidden = true;
      return true;
    },
  };
}
