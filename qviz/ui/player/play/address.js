/** Keeps the address bar up to date, so that a refresh loses nothing. */

/** Safari refuses more than about three changes a second. */
const SOONEST_MS = 400;

/** @type {(() => string | null) | null} */
let due = null;
let resting = false;

/**
 * Writes at once or, if it just has, as soon as it may. It adds nothing to the browser's history.
 * @param {string} path Of the page that it is for, which the visitor may just have left.
 * @param {() => string | null} compose Gives "?…" or "#…", or null to leave the address alone.
 */
export function keepAddress(path, compose) {
  due = () => (location.pathname === path ? compose() : null);
  if (!resting) write();
}

function write() {
  const address = due?.();
  due = null;
  resting = Boolean(address) && address !== location.search + location.hash;
  if (!resting) return;
  history.replaceState(history.state, "", location.pathname + address);
  setTimeout(write, SOONEST_MS);
}

/** What was too long for a query, and so never reached the server. */
export function longAddress() {
  return location.hash.includes("map=") ? location.hash.slice(1) : "";
}
