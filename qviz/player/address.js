/** Keeps the address bar up to date, so that a refresh loses nothing. */

/** Whether a link to this page would open only on this computer. */
export const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/** Safari refuses more than about three changes a second. */
const SOONEST_MS = 400;

/** @type {Map<string, string>} What is still to be written, by each page's path. */
const due = new Map();
let resting = false;
const loadedAt = new URL(performance.getEntriesByType("navigation")[0].name);
remember(loadedAt.pathname, loadedAt.search + loadedAt.hash);

// Going to another long link changes only what follows the #, for which a browser loads nothing.
addEventListener("hashchange", ({ newURL }) => {
  if (!new URL(newURL).hash.includes("map=")) return;
  history.replaceState(history.state, "", newURL); // This event comes late, maybe after a write.
  location.reload();
});

/**
 * Writes at once or, if it just has, as soon as it may. It adds nothing to the browser's history.
 * @param {string} path Of the page that it is for. If they leave it first, it is still remembered.
 * @param {string | null} address "?…" or "#…", or nothing to leave the address alone.
 */
export function keepAddress(path, address) {
  if (address) due.set(path, address);
  if (!resting) write();
}

function write() {
  resting = false;
  for (const [path, address] of due) {
    const isHere = path === location.pathname;
    if (isHere && address === location.search + location.hash) continue;
    if (isHere) history.replaceState(history.state, "", path + address);
    remember(path, address);
    resting = true;
  }
  due.clear();
  if (resting) setTimeout(write, SOONEST_MS);
}

/**
 * @param {string} path
 * @param {string} address
 */
function remember(path, address) {
  try {
    sessionStorage.setItem(`qviz ${path}`, address);
  } catch {
    // Storage is switched off, so only the page on screen is safe.
  }
}

/**
 * The link that a page is to open. A long one follows a "#", since servers refuse long queries.
 * A page that has come with no address opens the one that it last had in this tab.
 */
export function currentQuery() {
  const query = (location.search || location.hash || remembered()).slice(1);
  return query.includes("=") ? query : "";
}

function remembered() {
  try {
    return sessionStorage.getItem(`qviz ${location.pathname}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * The link that was opened stays, as it was typed, until something happens.
 * @param {import("./play/player.js").Player} player
 * @returns {() => string | null} Gives the address to write, if any.
 */
export function addressFollower(player) {
  let openedAt = "";
  return () => {
    const { lastingAddress, progress, isChoosing, isEdited } = player;
    if (isChoosing) return null;
    if (progress === null) openedAt ||= lastingAddress;
    const isAsOpened = !isEdited && [lastingAddress, ""].includes(openedAt);
    return isAsOpened && location.href === loadedAt.href ? null : lastingAddress;
  };
}
