/** Has Streamlit draw its widgets again, when the run has moved away from what they show. */

const SOONEST_MS = 300;

let send = () => {};
let wanted = false;
let resting = false;
let sliderInHand = false;

/** @param {() => void} through */
export function sendRerunsThrough(through) {
  send = through;
}

/** Asks at once or, if it just has, as soon as it may. */
export function askForRerun() {
  wanted = true;
  flush();
}

/**
 * A rerun could move the slider that is being dragged.
 * @param {boolean} held
 */
export function holdReruns(held) {
  sliderInHand = held;
  if (!held) setTimeout(flush, SOONEST_MS);
}

export function pageIsConnected() {
  return document.querySelector('[data-test-connection-state="CONNECTED"]') !== null;
}

function flush() {
  if (!wanted || resting || sliderInHand || document.hidden) return;
  [wanted, resting] = [!pageIsConnected(), true];
  if (!wanted) send();
  setTimeout(() => {
    resting = false;
    flush();
  }, SOONEST_MS);
}

document.addEventListener("visibilitychange", flush);
