/** Wires the player together. It is made once, and outlives visits to other pages. */

import { fetchText, includeAssets } from "./assets.js";
import { find, part, same } from "./dom.js";
import { listen } from "./input/input.js";
import { isAsLoaded, keepAddress, longAddress, rememberedAddress } from "./play/address.js";
import { Connection } from "./play/connection.js";
import { Player } from "./play/player.js";
import { askForRerun, pageIsConnected, sendRerunsThrough } from "./play/reruns.js";
import { Screen } from "./screen/screen.js";
import { speaker } from "./screen/speech.js";
import { transportDrawer } from "./screen/transport.js";

/**
 * @typedef {object} Component What Streamlit passes at each rerun.
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {{socket: string, lab: string, classSite: string,
 *   stage: import("./input/input.js").Stage,
 *   buttons: string[] | null, changesWanted: number, awaited: Record<string, number>}} data
 */

const AWAY_MS = 500;
const MOST_TIMES_UNKNOWN = 20;
/** For those who ask for less motion, play is a slide show, as fast as ever but without flicker. */
const CALM_MS = 500;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const root = await load();
const connection = new Connection(connectionChanged);
const screen = new Screen(root);
const speak = speaker(root);
const drawTransport = transportDrawer(root);
const player = new Player(connection, {
  view: viewToDrawFor,
  changed: requestPaint,
  stale: askForRerun,
});

const input = listen(root, player, screen);
const resized = new ResizeObserver(redrawIfViewChanged);
for (const name of ["boards", "charts"]) resized.observe(part(root, name));

let openedAt = "";
let lab = "";
let path = "";
let changesWanted = 0;
let stage = "";
let paintDue = false;
let lastPaint = 0;
let lastDrawn = 0;
/** @type {object} */
let view = {};

/** @param {Component} component */
export function render({ parentElement, setStateValue, data }) {
  const returning = root.parentElement !== parentElement;
  if (returning) parentElement.append(root);
  sendRerunsThrough(() => {
    if (root.isConnected) setStateValue("message", { at: Date.now(), seen: data.awaited });
  });
  connection.attach({ path: data.socket, lab: data.lab });
  if (!lab && longAddress()) player.open({ link: longAddress() });
  [stage, path] = [data.stage.name, location.pathname];
  if (!stage) player.recall(rememberedAddress());
  root.dataset.classSite = data.classSite;
  root.dataset.permitted = JSON.stringify(data.permitted);
  input.setStage(data.stage);
  for (const control of root.querySelectorAll("[data-offer]")) {
    control.hidden = data.buttons?.includes(control.dataset.offer) === false;
  }
  if (data.lab !== lab) changesWanted = 0;
  if (returning || data.lab !== lab) player.redraw(); // It may have a run that we have not seen.
  if (data.changesWanted !== changesWanted) player.applySettings();
  ({ lab, changesWanted } = data);
  if (Object.keys(data.awaited).length) askForRerun();

  // Streamlit also unmounts a component for a moment, so it counts only if the player stays away.
  return () => setTimeout(leaveIfAway, AWAY_MS);
}

function leaveIfAway() {
  if (root.isConnected) return;
  connection.attach(null);
  if (location.pathname !== path) player.pause(); // Or else the page is only reconnecting.
}

/** Behind a proxy, the page and the player can end up at different replicas. A reload mends it. */
function connectionChanged() {
  if (!pageIsConnected()) connection.unknown = 0;
  if (connection.unknown) askForRerun(); // The page then makes a new Lab, if it has lost its own.
  if (connection.unknown > MOST_TIMES_UNKNOWN && player.frame) location.reload();
  requestPaint();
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
  if (stage || player.stage || player.progress !== null) return null;
  openedAt ||= player.address;
  return player.address === openedAt && isAsLoaded() ? null : player.address;
}

function requestPaint() {
  if (paintDue) return;
  paintDue = true;
  requestAnimationFrame(paint);
}

/** @param {number} now */
function paint(now) {
  if (root.isConnected) player.tick(lastPaint ? now - lastPaint : 0);
  paintDue = false;
  lastPaint = player.playing ? now : 0;
  if (player.frame && root.isConnected) {
    if (!(calm.matches && player.running) || now - lastDrawn >= CALM_MS) {
      screen.draw(player.frame);
      lastDrawn = now;
    }
    drawTransport(player);
    if (!player.running && !player.busy) speak(player.frame);
    root.dataset.busy = String(player.busy);
    input.follow();
    keepAddress(path, addressNow());
  }
  if (player.playing) requestPaint();
}

async function load() {
  const [markup] = await Promise.all([fetchText("player.html"), includeAssets()]);
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  return /** @type {HTMLElement} */ (document.adoptNode(find(template.content, ".qviz")));
}
