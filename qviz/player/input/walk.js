/** "Test it": plays a walk that the Lab has drawn, over the frame on screen. */

/** @import { Channels, Frame } from "../types.js" */

const MS_A_STEP = 260;
const LONGEST_MS = 5000;
const SHORTEST_MS_A_STEP = 30;
const MS_AT_THE_END = 1200;

/** @param {import("./input.js").Context} context */
export function walker({ player, requestPaint }) {
  /** @type {{address: string, scene?: object, channels: Channels} | null} */
  let shown = null;
  /** @type {number | undefined} */
  let timer;
  let attempt = 0;

  /**
   * @param {Channels[][]} walks For each learner.
   * @param {number} taken
   */
  function show(walks, taken) {
    if (!shown) return;
    const last = Math.max(...walks.map((walk) => walk.length)) - 1;
    const steps = walks.flatMap((walk) => Object.entries(walk[Math.min(taken, walk.length - 1)]));
    // Afterwards the agent goes back to where it was, and the result stays.
    const kept = steps.filter(([name]) => taken <= last || name.endsWith("story/path"));
    shown.channels = Object.fromEntries(kept);
    requestPaint();
    if (taken > last) return;
    const ms = Math.max(Math.min(MS_A_STEP, LONGEST_MS / last), SHORTEST_MS_A_STEP);
    const next = Math.min(taken + Math.ceil((last * ms) / LONGEST_MS), last);
    if (taken === last) timer = setTimeout(show, MS_AT_THE_END, walks, last + 1);
    else timer = setTimeout(show, ms, walks, next);
  }

  return {
    async start() {
      const { walks } = await player.consult({ name: "test", attempt: attempt++ });
      if (!walks) return;
      clearTimeout(timer);
      shown = { address: player.address, scene: player.frame?.scene, channels: {} };
      show(walks, 0);
    },
    /** @param {Frame} frame */
    over(frame) {
      if (shown?.address !== player.address || shown.scene !== frame.scene) shown = null;
      return shown ? { ...frame, channels: { ...frame.channels, ...shown.channels } } : frame;
    },
  };
}
