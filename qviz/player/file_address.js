/**
 * Where one of the player's files is. A host with no web server replaces this module.
 * @param {string} path Relative to the player's folder.
 */
export const addressOf = (path) => new URL(path, import.meta.url).href;
