/** Wires the player together. It is made once, and outlives visits to other pages. */

import { Connection } from "./connection.js";
import { element, find, part, same } from "./dom.js";
import { listen } from "./input.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import { transportDrawer } from "./transport.js";

/**
 * @typedef {object} Component What Streamlit passes at each rerun.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {{speed: number, episodes: number, waiting: boolean, askAgain: boolean,
 *   answer: import("./types.js").Answer | null}} data
 */

const root = await load();
const connection = new Connection();
const screen = new Screen(root);
const drawTransport = transportDrawer(root);
const player = new Player(connection, viewToDrawFor, requestPaint);

let started = false;
let paintDue = false;
let lastPaint = 0;
/** @type {object} */
let view = {};

/** @param {Component} component */
export function render({ parentElement, setStateValue, data }) {
  if (root.parentElement !== parentElement) parentElement.append(root);
  connection.attach((request) => setStateValue("request", request));
  const opening = !started;
  started = true;
  if (opening) {
    listen(root, player, screen, data);
    const resized = new ResizeObserver(redrawIfViewChanged);
    for (const name of ["boards", "charts"]) resized.observe(part(root, name));
  }
  connection.hear(data.answer);
  redrawIfViewChanged();
  if (opening && data.episodes) player.jump(data.episodes);
  if (data.waiting) player.applySettings();
  if (data.askAgain) player.rest();

  return () => {
    connection.attach(null);
    player.pause();
  };
}

function viewToDrawFor() {
  if (root.isConnected) view = screen.view();
  return view;
}

function redrawIfViewChanged() {
  if (root.isConnected && !same(screen.view(), view)) player.redraw();
}

function requestPaint() {
  if (paintDue) return;
  paintDue = true;
  requestAnimationFrame(paint);
}

/** @param {number} now */
function paint(now) {
  player.tick(lastPaint ? now - lastPaint : 0);
  paintDue = false;
  lastPaint = player.playing ? now : 0;
  if (player.frame && root.isConnected) {
    screen.draw(player.frame);
    drawTransport(player);
  }
  if (player.playing) requestPaint();
}

/** Fetches the markup, its styles and Plotly, all from this server. */
async function load() {
  const address = (/** @type {string} */ path) => new URL(path, import.meta.url).href;
  const include = (/** @type {string} */ tag, /** @type {object} */ attributes) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(element(tag), attributes, { onload, onerror }));
    });
  const [markup] = await Promise.all([
    fetch(address("player.html")).then((response) => response.text()),
    include("link", { rel: "stylesheet", href: address("player.css") }),
    include("script", { src: address("../plotly/plotly.min.js") }),
  ]);
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  return /** @type {HTMLElement} */ (document.adoptNode(find(template.content, ".qviz")));
}
