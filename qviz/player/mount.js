/** Puts a player in a page. Its host gives it an element, and a transport that leads to a Lab. */

import { fetchText, includeAssets } from "./assets.js";
import { find, part } from "./dom.js";
import { listen } from "./input/input.js";
import { Look } from "./input/look.js";
import { Player } from "./play/player.js";
import { Screen } from "./screen/screen.js";
import { speaker } from "./screen/speech.js";
import { timelineDrawer } from "./screen/timeline.js";

/** @import { Clock, Host, Transport } from "./types.js" */

/** For those who ask for less motion, play is a slide show, as fast as ever but without flicker. */
const REDUCED_MOTION_MS = 500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Clock} */
const clock = {
  now: () => performance.now(),
  setTimeout: (work, ms) => setTimeout(work, ms),
  clearTimeout: (timer) => clearTimeout(/** @type {number} */ (timer)),
};

const [markup] = await Promise.all([fetchText("player.html"), includeAssets()]);

/**
 * It shows nothing until `player.open` is called. It may be moved to another element, and does
 * nothing while it is in none.
 * @param {HTMLElement} element
 * @param {Transport} transport
 * @param {Host} host
 */
export function mount(element, transport, host) {
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  const root = element.appendChild(find(template.content, ".qviz"));
  const [screen, speak, drawTimeline] = [new Screen(root), speaker(root), timelineDrawer(root)];
  const player = new Player(transport, clock, requestPaint);
  const removal = new AbortController();
  const [look, { signal }] = [new Look(root, host), removal];
  let isPaintDue = false;
  let [lastPaint, lastDrawn] = [0, 0];
  const input = listen({ root, player, screen, look, host, signal, updateView, requestPaint });

  function updateView() {
    if (root.clientWidth) player.setView({ ...look.view, ...screen.measure() });
  }

  function requestPaint() {
    if (!isPaintDue) requestAnimationFrame(paint);
    isPaintDue = true;
  }

  /** @param {number} now */
  function paint(now) {
    if (root.isConnected) player.tick(lastPaint ? now - lastPaint : 0);
    isPaintDue = false;
    lastPaint = player.playing ? now : 0;
    if (player.playing) requestPaint();
    if (!root.isConnected) return;
    input.followLink();
    const { notice, linkProblems } = player;
    drawTimeline(player, notice.wordsFor(player), notice.noteFor(player), linkProblems);
    root.dataset.busy = String(player.busy);
    // A run that is about to be replaced is not worth a first drawing.
    if (!player.frame || (!lastDrawn && (player.isChoosing || player.isRedrawing))) return;
    root.dataset.address = player.running ? "" : player.address;
    if (!(reducedMotion.matches && player.running) || now - lastDrawn >= REDUCED_MOTION_MS) {
      screen.draw(input.withWalk(player.frame));
      lastDrawn = now;
    }
    if (!player.running && !player.busy && !player.isChoosing) speak(player.frame);
    input.update();
    host.painted?.();
  }

  const resizes = new ResizeObserver(updateView);
  for (const name of ["learners", "charts"]) resizes.observe(part(root, name));
  player.learner = host.preset?.learner ?? null;
  input.offer();

  return {
    root,
    player,
    /** To be called when the host has changed what it offers, its theme, or the player's place. */
    refresh() {
      input.offer();
      updateView();
      requestPaint();
    },
    /** To be called when the visitor has gone to another page. */
    suspend() {
      player.pause();
      input.present(false);
    },
    remove() {
      player.pause();
      removal.abort();
      resizes.disconnect();
      screen.remove();
      root.remove();
    },
  };
}
