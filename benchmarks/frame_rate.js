/** What frame_rate.py measures in the page. `selector` finds the number of the step on screen. */

const nextFrame = () => new Promise(requestAnimationFrame);
const afterPaint = () => new Promise((resolve) => setTimeout(resolve));
const stepShown = (/** @type {string} */ selector) => document.querySelector(selector)?.textContent;

/**
 * Counts the painted frames that show a new step, those that show none, and any layout shift.
 * @param {string} selector
 * @param {number} seconds
 */
globalThis.watchPlay = async (selector, seconds) => {
  let shift = 0;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) shift += entry.value;
  }).observe({ type: "layout-shift" });

  const start = performance.now();
  const seen = [];
  let blank = 0;
  while (performance.now() - start < seconds * 1000) {
    await nextFrame();
    const step = stepShown(selector);
    if (!step) blank++;
    else if (step !== seen.at(-1)) seen.push(step);
  }
  const elapsed = (performance.now() - start) / 1000;
  const steps = Number(seen.at(-1) ?? 0) - Number(seen[0] ?? 0);
  return { frames: (seen.length - 1) / elapsed, steps: steps / elapsed, blank, shift };
};

/**
 * Milliseconds from a click until the step that it leads to is painted.
 * @param {string} selector
 * @param {HTMLElement} button
 */
globalThis.timeClick = async (selector, button) => {
  const [before, start] = [stepShown(selector), performance.now()];
  button.click();
  do {
    await nextFrame();
    await afterPaint();
  } while ([before, undefined].includes(stepShown(selector)));
  return performance.now() - start;
};

/**
 * Sweeps the pointer, which is already down on a slider, to and fro over the slider's upper half.
 * Counts the painted frames in which the equation, and so the run, is new.
 * @param {HTMLElement} slider
 * @param {number} seconds
 */
globalThis.watchDrag = async (slider, seconds) => {
  const { left, width, top } = slider.closest('[data-testid="stSlider"]').getBoundingClientRect();
  const start = performance.now();
  let [pictures, last] = [-1, ""];
  for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - start) / 1000) {
    const clientX = left + width * (0.45 + 0.5 * Math.abs((elapsed % 2) - 1));
    const pointer = { clientX, clientY: top, pointerId: 1, pointerType: "mouse", buttons: 1 };
    slider.dispatchEvent(new PointerEvent("pointermove", { ...pointer, bubbles: true }));
    await nextFrame();
    const shown = stepShown('[data-testid="equation"]');
    if (shown !== last) pictures++;
    last = shown;
  }
  return pictures / seconds;
};
