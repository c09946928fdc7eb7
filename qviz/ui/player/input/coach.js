/** The two panels that take the place of the charts: Predict, and "Why isn't it learning?". */

import { find, onChange, part, setText } from "../dom.js";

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

  /** @param {{finding: string, advice: string, canFollow: boolean}} verdict */
  function showVerdict({ finding, advice, canFollow }) {
    setText(part(root, "finding"), finding);
    setText(part(root, "advice"), advice);
    find(root, '[data-coach="follow"]').hidden = !canFollow;
    diagnosis.hidden = false;
  }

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
      showVerdict({ finding: "Trying some remedies…", advice: "", canFollow: false });
      const permitted = JSON.parse(root.dataset.permitted ?? "null");
      const verdict = (await player.consult("diagnose", { permitted }))?.verdict;
      if (verdict) showVerdict(verdict);
      else diagnosis.hidden = true;
    },
    follow() {
      diagnosis.hidden = true;
      player.consult("follow");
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
