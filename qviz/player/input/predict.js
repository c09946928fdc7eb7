/** The Predict panel, which takes the place of the charts. */

import { find, onChange, part, setText } from "../dom.js";

/**
 * @param {import("./input.js").Context} context
 * @param {(choice: object) => void} choose What to look at.
 */
export function listenToPredict({ root, player, look, host }, choose) {
  const [quiz, guess, marking] = ["quiz", "guess", "marking"].map((name) => part(root, name));
  const toggle = find(root, '[data-predict="toggle"]');
  if (host.preset?.lesson) find(root, ".timeline").before(toggle);
  const reveal = () => choose({ revealed: player.step });

  /** @type {Record<string, () => unknown>} */
  const actions = {
    toggle() {
      const predict = !look.choice.predict;
      player.pause();
      choose({ predict, revealed: player.step, cell: null });
      if (predict) player.move(1);
    },
    reveal,
    next: () => player.move(1),
  };
  for (const [name, action] of Object.entries(actions)) {
    find(root, `[data-predict="${name}"]`).addEventListener("click", action);
  }

  find(quiz, "form").addEventListener("submit", async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (guess.readOnly) return player.move(1);
    const { mark } = await player.consult({ name: "guess", text: guess.value });
    if (!mark) return;
    setText(marking, mark.words);
    marking.className = mark.right ? "positive" : "reward";
    if (mark.right) reveal();
  });

  const onNewStep = onChange(() => {
    guess.value = "";
    setText(marking, "");
  });
  const onAsking = onChange((/** @type {[boolean, number]} */ [asking]) => {
    guess.readOnly = !asking;
    if (!asking) return;
    guess.focus({ preventScroll: true });
    find(root, ".story").scrollIntoView({ block: "nearest" }); // On a phone it may be covered.
  });

  return {
    update() {
      const { frame, address, step } = player;
      if (!frame) return;
      quiz.hidden = !frame.scene.predicting;
      setText(part(root, "formula"), frame.scene.question.formula);
      setText(part(root, "asks"), frame.scene.question.asks);
      toggle.ariaPressed = String(!quiz.hidden);
      toggle.disabled = !frame.scene.predictable;
      onNewStep(address);
      onAsking([frame.channels["story/told"].step.asking, step]);
    },
    /** @returns {boolean} Whether it was open. */
    close() {
      // The panel hides only at the next frame, so asking it could use up a second Esc.
      if (toggle.disabled || !look.choice.predict) return false;
      choose({ predict: false });
      return true;
    },
  };
}
