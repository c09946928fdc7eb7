/** Has Streamlit draw the page again, when its widgets may no longer be what the server has. */

const SOONEST_MS = 300;
const CONNECTION = "data-test-connection-state";

let send = () => {};
let wanted = false;
let resting = false;

/**
 * A component whose script was still loading when the visitor left is rendered all the same. It
 * must not take the place of the sender that is on the page.
 * @param {() => void} through
 * @param {Node} [element] The component's.
 */
export function sendRerunsThrough(through, element) {
  if (element?.isConnected !== false) send = through;
}

/** Asks at once or, if it just has, as soon as it may. */
export function askForRerun() {
  wanted = true;
  flush();
}

function pageIsConnected() {
  return document.querySelector(`[${CONNECTION}="CONNECTED"]`) !== null;
}

function flush() {
  if (!wanted || resting || document.hidden) return;
  [wanted, resting] = [!pageIsConnected(), true];
  if (!wanted) send();
  setTimeout(() => {
    resting = false;
    flush();
  }, SOONEST_MS);
}

document.addEventListener("visibilitychange", flush);

// Streamlit reconnects to a restarted server, but keeps widgets and links that it does not know.
// Ask at once: the half-drawn page from before the drop arrives next, and may remove the component.
new MutationObserver(() => pageIsConnected() && send()).observe(document.body, {
  subtree: true,
  attributeFilter: [CONNECTION],
});
