/**
 * Moves the shapes and words that Plotly has already drawn for a trace. Plotly would make and style
 * them all again, which is most of a frame's work. A browser test holds the two pictures equal.
 */

/**
 * @typedef {Record<string, any>} Trace One of Plotly's `_fullData`.
 * @typedef {{x: (value: number) => number, y: (value: number) => number}} Scales To pixels.
 */

/** Pixels. Plotly cuts short a line that runs further off its chart, or it would be slow to draw. */
const FARTHEST = 5000;

/**
 * @param {SVGGElement} group What Plotly drew for the trace.
 * @param {Trace} before
 * @param {Trace} trace The same, with its new points.
 * @param {Scales} scales
 * @returns {boolean} False if Plotly must draw it, since it needs other elements.
 */
export function moveTrace(group, before, trace, scales) {
  if (trace.mode === "text") return moveWords(group, before, trace, scales);
  if (trace.mode === "markers") return moveMarkers(group, trace, scales);
  return moveOutline(group, trace, scales);
}

/** @param {SVGGElement} group @param {Trace} trace @param {Scales} scales */
function moveOutline(group, trace, scales) {
  const [line, ...moreLines] = group.getElementsByClassName("js-line");
  const fill = /** @type {SVGElement | null} */ (group.querySelector(".js-fill"));
  const [hasLine, hasFill] = [trace.mode === "lines" && trace.line.width, trace.fill !== "none"];
  // Plotly makes a line, and colours a fill, only once it has points.
  if ((hasLine && !line) || (hasFill && !fill?.style.fill)) return false;
  if (trace.y.some((/** @type {number} */ y) => Math.abs(scales.y(y)) > FARTHEST)) return false;
  const pieces = trace.line?.shape === "hvh" ? bars(trace, scales) : polylines(trace, scales);
  // Plotly has an element for each piece of a line. One for all of them is quicker to lay out.
  for (const extra of moreLines) extra.remove();
  line?.setAttribute("d", hasLine ? pieces.join("") : "");
  fill?.setAttribute("d", pieces.map((piece) => `${piece}Z`).join(""));
  return true;
}

/** @param {Trace} trace @param {Scales} scales */
function polylines({ x, y }, scales) {
  const pieces = [];
  let piece = "";
  for (let n = 0; n <= Math.min(x.length, y.length); n++) {
    if (Number.isFinite(x[n]) && Number.isFinite(y[n])) {
      piece += `${piece ? "L" : "M"}${scales.x(x[n])},${scales.y(y[n])}`;
    } else if (piece) {
      pieces.push(piece);
      piece = "";
    }
  }
  return pieces;
}

/** A stepped area, which begins and ends at zero. @param {Trace} trace @param {Scales} scales */
function bars({ x, y }, scales) {
  let piece = `M${scales.x(x[0])},${scales.y(0)}`;
  for (let n = 1; n < y.length; n++) {
    if (y[n] !== y[n - 1]) piece += `H${scales.x((x[n - 1] + x[n]) / 2)}V${scales.y(y[n])}`;
  }
  return [piece];
}

/** @param {SVGGElement} group @param {Trace} trace @param {Scales} scales */
function moveMarkers(group, { x, y, marker }, scales) {
  const points = /** @type {HTMLCollectionOf<any>} */ (group.getElementsByClassName("point"));
  if (points.length !== x.length || !y.every(Number.isFinite)) return false;
  x.forEach((/** @type {number} */ across, /** @type {number} */ n) => {
    points[n].setAttribute("transform", `translate(${scales.x(across)},${scales.y(y[n])})`);
    points[n].style.opacity = marker.opacity[n] ?? marker.opacity;
  });
  return true;
}

/** @param {SVGGElement} group @param {Trace} before @param {Trace} trace @param {Scales} scales */
function moveWords(group, before, { x, y, text, textfont }, scales) {
  const labels = group.querySelectorAll("text");
  const isWhole = [before.text, text].every((all) => all.length === x.length && all.every(Boolean));
  if (labels.length !== x.length || !isWhole || x[0] === null) return false;
  const changed = (/** @type {string} */ name, /** @type {number} */ n) =>
    Array.isArray(textfont[name]) && textfont[name][n] !== before.textfont[name][n];
  labels.forEach((label, n) => {
    setIfNew(label, "x", scales.x(x[n]));
    setIfNew(label, "y", scales.y(y[n]));
    if (text[n] !== before.text[n]) /** @type {Text} */ (label.firstChild).data = text[n];
    if (changed("color", n)) label.style.fill = textfont.color[n];
    if (changed("weight", n)) label.style.fontWeight = textfont.weight[n];
  });
  return true;
}

/** @param {Element} node @param {string} name @param {number} value */
function setIfNew(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}
