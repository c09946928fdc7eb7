/** Small helpers for the page. Text only ever goes in as text, never as markup. */

/**
 * @param {string} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {any}
 */
export function find(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`player.html has no ${selector}`);
  return found;
}

/**
 * @param {ParentNode} root
 * @param {string} name
 */
export function part(root, name) {
  return find(root, `[data-part="${name}"]`);
}

/**
 * Leaves unchanged text alone, which spares the browser a layout.
 * @param {Node} node
 * @param {string | number} text
 */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = String(text);
}

/**
 * Text in which words between stars are bold.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setStressed(node, text) {
  const pieces = text.split("*").map(unstressed);
  node.replaceChildren(...pieces.map((words, i) => (i % 2 ? element("b", "", words) : words)));
}

/**
 * A star in a user's own text comes as a control character: see qviz/figures/words/stress.py.
 * @param {string} text
 */
export function unstressed(text) {
  return text.replaceAll("*", "").replaceAll("\x1a", "*");
}

/**
 * A copy of what one of player.html's templates holds.
 * @param {ParentNode} root
 * @param {string} name
 * @returns {HTMLElement}
 */
export function fromTemplate(root, name) {
  return document.importNode(part(root, name).content.firstElementChild, true);
}

/**
 * Wraps a drawing function so that it runs only when its argument has changed.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function onChange(draw) {
  /** @type {T} */
  let last;
  return (value) => {
    if (!same(value, last)) draw(value);
    last = value;
  };
}

/**
 * Frames in a row share what did not change, so the first test nearly always settles it.
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

/**
 * Whether the page's theme is dark, going by the colour of an element's text.
 * @param {HTMLElement} node
 */
export function isDark(node) {
  const [red, green, blue] = (getComputedStyle(node).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384;
}

/**
 * A setting's value, cut to three digits if it is long, as a decayed ε is.
 * @param {number} value
 */
export function shortNumber(value) {
  return String(Number(value.toPrecision(String(value).length > 8 ? 3 : undefined)));
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
