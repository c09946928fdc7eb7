/** The Worlds page's board. It gathers edits; Python makes them and sends a new picture. */

import { currentQuery, keepAddress } from "../player/address.js";
import { includeAssets } from "../player/assets.js";
import { element, isDark, onChange, same } from "../player/dom.js";
import { ARROW_KEYS, cellAt, cover, neighbour } from "../player/screen/geometry.js";
import { drawFigure } from "../player/screen/plot.js";
import { followText, unsentText } from "./editor_text.js";
import { sendRerunsThrough } from "./reruns.js";

/**
 * @import { Figure, Geometry } from "../player/types.js"
 * @typedef {{action: string, cells: number[][], marks: HTMLElement[], text?: string}} Edit
 */

const DOWNLOAD = ".st-key-download a";

await includeAssets();
const [picture, cursor] = [element("div"), element("i", "cursor")];
const board = Object.assign(element("div", "", picture, cursor), {
  tabIndex: 0,
  role: "application",
});
board.ariaLabel = "The map. Click or drag to paint, or use the arrow keys and Space.";
const spoken = Object.assign(element("p", "unseen"), { ariaLive: "polite" });
const root = element("div", "qviz-editor", board, spoken);

/** @type {Geometry | null} */
let geometry = null;
/** @type {(Edit & {number: number})[]} Sent with each message, until Python has made them. */
let edits = [];
let lastNumber = 0;
/** @type {(Edit & {x: number, y: number}) | null} */
let drawing = null;
/** @type {(message: object) => void} */
let send = () => {};
let sent = {};
let [cursorAt, spacedAt] = [0, 0];
let hasJustArrived = false;
/**
 * The draft that is on screen. If the server has lost it, this brings it back.
 * @type {{draft: string, link: string}}
 */
let held = { draft: "", link: currentQuery() };

/** @param {{parentElement: HTMLElement, setStateValue: Function, data: any}} component */
export function render({ parentElement, setStateValue, data }) {
  const returning = root.parentElement !== parentElement;
  if (returning) parentElement.append(root);
  hasJustArrived ||= returning || data.draft !== held.draft;
  send = (message) => setStateValue("message", message);
  sendRerunsThrough(() => {
    sent = {};
    tell();
  });
  if (returning || !data.picture) sent = {};

  for (const { number, action, marks } of edits) {
    if (number > data.lastEdit) continue;
    for (const mark of marks) mark.remove();
    if (action === "download") download();
  }
  edits = edits.filter(({ number }) => number > data.lastEdit);
  if (data.picture) {
    held = { draft: data.draft, link: data.link };
    const text = followText({ text: data.text, link: data.link }, hasJustArrived);
    if (text !== null) finish({ ...begin("type"), text });
    hasJustArrived = false;
    board.classList.toggle("out-of-date", data.hasMistake);
    geometry = data.picture.geometry;
    board.classList.toggle("unpaintable", !geometry);
    draw(data.picture.figure);
    if (root.isConnected) keepAddress(location.pathname, data.address);
  }
  tell();
}

const draw = onChange((/** @type {Figure} */ figure) => {
  const { data, layout } = structuredClone(figure);
  Object.assign(board.style, { width: `${layout.width}px`, height: `${layout.height}px` });
  drawFigure(picture, data, layout);
});

function tell() {
  if (!root.isConnected) return;
  const view = { width: root.clientWidth, height: root.clientHeight, dark: isDark(root) };
  const unmade = edits.map(({ marks, ...edit }) => edit);
  const news = { ...view, edits: unmade };
  if (!same(news, sent)) send({ ...news, ...held, sentAt: Date.now() });
  sent = news;
}

function download() {
  const href = document.querySelector(DOWNLOAD)?.getAttribute("href");
  if (href) Object.assign(element("a"), { href, download: "" }).click();
}

/**
 * @param {string} action
 * @returns {Edit}
 */
function begin(action) {
  return { action, cells: [], marks: [] };
}

/**
 * @param {Edit} stroke
 * @param {number | null} cell
 */
function touch(stroke, cell) {
  if (!geometry || cell === null) return;
  const [row, column] = [Math.floor(cell / geometry.columns), cell % geometry.columns];
  if (stroke.cells.some((other) => other[0] === row && other[1] === column)) return;
  const mark = board.appendChild(element("i"));
  cover(mark, geometry, cell);
  stroke.cells.push([row, column]);
  stroke.marks.push(mark);
}

/** @param {Edit} edit */
function finish(edit) {
  lastNumber = Math.max(Date.now(), lastNumber + 1);
  edits.push({ ...edit, number: lastNumber });
  tell();
}

/** @param {number | null} cell */
function moveCursor(cell) {
  if (!geometry || cell === null) return;
  cursorAt = cell;
  cover(cursor, geometry, cell);
}

/** @param {PointerEvent} event */
function follow({ offsetX: x, offsetY: y }) {
  if (!geometry) return;
  moveCursor(cellAt(geometry, x, y));
  if (!drawing) return;
  // A quick hand skips cells, so every point on the way counts.
  const points = Math.ceil(Math.hypot(x - drawing.x, y - drawing.y)) + 1;
  for (let point = 1; point <= points; point++) {
    const along = (/** @type {number} */ from, /** @type {number} */ to) =>
      from + ((to - from) * point) / points;
    touch(drawing, cellAt(geometry, along(drawing.x, x), along(drawing.y, y)));
  }
  Object.assign(drawing, { x, y });
}

/** @param {MouseEvent} event */
function pressToolbar(event) {
  const target = /** @type {Element} */ (event.target);
  if (!root.isConnected || !target.closest(".st-key-toolbar :is(a, button)")) return;
  // Streamlit sends a field when it loses the focus, which a tap does not always take.
  /** @type {HTMLElement | null} */ (document.querySelector(":is(textarea, input):focus"))?.blur();
  for (const action of ["undo", "redo"]) {
    if (target.closest(`.st-key-${action} button:enabled`)) finish(begin(action));
  }
  if (target.closest(DOWNLOAD)) {
    event.preventDefault();
    finish(begin("download"));
  }
}

board.addEventListener("pointerdown", (event) => {
  // A click that closes a panel, or that ends some typing, is not meant to paint.
  const panel = document.querySelector('[data-testid="stPopoverBody"]');
  if (event.button !== 0 || panel || unsentText() !== null) return;
  board.setPointerCapture(event.pointerId);
  drawing = { ...begin("paint"), x: event.offsetX, y: event.offsetY };
  follow(event);
});
board.addEventListener("pointermove", follow);
board.addEventListener("lostpointercapture", () => {
  if (drawing?.cells.length) finish(drawing);
  drawing = null;
});
board.addEventListener("focus", () => moveCursor(cursorAt));
board.addEventListener("keydown", (event) => {
  if (!geometry) return;
  const direction = ARROW_KEYS.indexOf(event.key);
  if (direction >= 0) {
    moveCursor(neighbour(geometry, cursorAt, direction));
    const [row, column] = [Math.floor(cursorAt / geometry.columns), cursorAt % geometry.columns];
    spoken.textContent = `Row ${row + 1}, column ${column + 1}`;
  } else if (event.key === " ") {
    // With Shift, the stroke comes from the last cell that Space was pressed on, as a jump needs.
    const stroke = begin("paint");
    for (const cell of event.shiftKey ? [spacedAt, cursorAt] : [cursorAt]) touch(stroke, cell);
    spacedAt = cursorAt;
    finish(stroke);
  } else return;
  event.preventDefault();
});
addEventListener("keydown", (event) => {
  const undoing = event.key?.toLowerCase() === "z" && (event.ctrlKey || event.metaKey);
  const typing = /** @type {Element} */ (event.target).matches("textarea, input:read-write");
  if (!undoing || typing || !root.isConnected) return;
  event.preventDefault();
  finish(begin(event.shiftKey ? "redo" : "undo"));
});
addEventListener("click", pressToolbar, { capture: true });
new ResizeObserver(tell).observe(root);
