/** What this browser keeps for a student. If its storage is off or full, that lasts until a refresh. */

const PREFIX = "qviz ";

/** @type {Map<string, string>} What could not be stored. */
const unstored = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unstored.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
export function store(name, text) {
  try {
    localStorage.setItem(PREFIX + name, text);
    unstored.delete(name);
  } catch {
    unstored.set(name, text);
  }
}

/** @param {string} start Of the names to forget. */
export function forget(start) {
  for (const name of unstored.keys()) if (name.startsWith(start)) unstored.delete(name);
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    for (const key of keys) localStorage.removeItem(key);
  } catch {
    // Nothing was stored.
  }
}
