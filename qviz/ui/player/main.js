/** Wires the player together. It is made once, and outlives visits to other pages. */

import { keepAddress, longAddress } from "./address.js";
import { fetchText, includeAssets } from "./assets.js";
import { Connection } from "./connection.js";
import { find, part, same } from "./dom.js";
import { listen } from "./input.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import { transportDrawer } from "./transport.js";

/**
 * @typedef {object} Component What Streamlit passes at each rerun.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {{stage: import("./input.js").Stage, buttons: string[] | null, waiting: boolean,
 *   askAgain: boolean,
 *   answer: import("./types.js").Answer | null}} data
 */

const AWAY_MS = 500;

const root = await load();
const connection = new Connection();
const screen = new Screen(root);
const drawTransport = transportDrawer(root);
const player = new Player(connection, viewToDrawFor, requestPaint);

const input = listen(root, player, screen);
const resized = new ResizeObserver(redrawIfViewChanged);
for (const name of ["boards", "charts"]) resized.observe(part(root, name));

const firstAddress = location.search + location.hash;
let openedAt = "";
let started = false;
let stage = "";
let paintDue = false;
let lastPaint = 0;
/** @type {object} */
let view = {};

/** @param {Component} component */
export function render({ parentElement, setStateValue, data }) {
  const returning = root.parentElement !== parentElement;
  if (returning) parentElement.append(root);
  connection.attach((request) => setStateValue("message", request), returning);
  if (!started && longAddress()) player.open({ link: longAddress() });
  started = true;
  stage = data.stage.name;
  input.setStage(data.stage);
  for (const control of root.querySelectorAll("[data-offer]")) {
    control.hidden = data.buttons?.includes(control.dataset.offer) === false;
  }
  connection.hear(data.answer);
  redrawIfViewChanged();
  if (data.waiting) player.applySettings();
  if (returning && player.frame) player.redraw(); // Another page may have begun a new run.
  if (data.askAgain) player.rest();

  // Streamlit also unmounts a component for a moment, so it counts only if the player stays away.
  return () => setTimeout(leaveIfAway, AWAY_MS);
}

function leaveIfAway() {
  if (root.isConnected) return;
  connection.attach(null, false);
  player.pause();
}

function viewToDrawFor() {
  if (root.isConnected) view = screen.view();
  return view;
}

function redrawIfViewChanged() {
  if (root.isConnected && !same(screen.view(), view)) player.redraw();
}

/** The link that was opened stays, as it was typed, until something happens. */
function addressNow() {
  if (!root.isConnected || stage || player.stage || player.progress !== null) return null;
  openedAt ||= player.address;
  if (player.address === openedAt && location.search + location.hash === firstAddress) return null;
  return player.address;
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
    input.follow();
    keepAddress(addressNow);
  }
  if (player.playing) requestPaint();
}

async function load() {
  const [markup] = await Promise.all([fetchText("player.html"), includeAssets()]);
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  return /** @type {HTMLElement} */ (document.adoptNode(find(template.content, ".qviz")));
}
