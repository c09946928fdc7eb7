/** Plays an exported animation. It has every frame already, and nobody to ask for more. */

import { find, part } from "./dom.js";
import { FrameBuffer } from "./play/frame_buffer.js";
import { Screen } from "./screen/screen.js";
import { offerSpeeds, timelineDrawer } from "./screen/timeline.js";

/** The size that the frames were drawn for; offline.css agrees. */
const SIZE = { width: 1022, height: 700 };

const { title, recording } = JSON.parse(find(document, "#animation").textContent);
const root = find(document, ".qviz");
const [speed, scrubber] = [part(root, "speed"), part(root, "scrubber")];
const [screen, drawTimeline, frames] = [new Screen(root), timelineDrawer(root), new FrameBuffer()];
frames.add(recording);

const position = { step: frames.first, running: false };
let clock = frames.first;
let lastTick = 0;

/** @param {number} step */
function show(step) {
  clock = Math.min(Math.max(step, frames.first), frames.last);
  const frame = frames.upTo(clock);
  if (!frame) return;
  position.step = frame.step;
  position.running &&= clock < frames.last;
  screen.draw(frame);
  drawTimeline({
    ...position,
    frame,
    furthest: frames.last,
    changes: [],
    progress: null,
  });
}

/** @param {number} now */
function tick(now) {
  if (position.running) show(clock + ((now - lastTick) / 1000) * Number(speed.value));
  lastTick = now;
  requestAnimationFrame(tick);
}

/** @param {number} step */
function stopAt(step) {
  position.running = false;
  show(step);
}

/** @type {Record<string, () => void>} */
const commands = {
  back: () => stopAt(position.step - 1),
  step: () => stopAt(position.step + frames.stride),
  toggle() {
    position.running = !position.running;
    show(position.step < frames.last ? clock : frames.first);
  },
};
for (const [name, command] of Object.entries(commands)) {
  find(root, `[data-do="${name}"]`).addEventListener("click", command);
}
scrubber.addEventListener("input", () => stopAt(Number(scrubber.value)));

function fitWindow() {
  const scale = Math.min(innerWidth / SIZE.width, innerHeight / SIZE.height);
  document.body.style.scale = String(scale);
}
addEventListener("resize", fitWindow);

document.title = find(document, "h1").textContent = title;
for (const [name, colour] of Object.entries(recording.scene.palette)) {
  document.documentElement.style.setProperty(`--${name}`, colour);
}
scrubber.min = frames.first;
offerSpeeds(speed, 5 * frames.stride);
show(frames.first);
for (const menu of root.querySelectorAll("header select")) menu.disabled = true;
fitWindow();
requestAnimationFrame(tick);
