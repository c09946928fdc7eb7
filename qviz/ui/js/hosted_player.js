/** A player in a Streamlit page, wired to the widgets beside it. See qviz/ui/lab_view.py. */

import { addressFollower, currentQuery, IS_LOCAL, keepAddress } from "../player/address.js";
import { same } from "../player/dom.js";
import { mount } from "../player/mount.js";
import { askForRerun, sendRerunsThrough } from "./reruns.js";
import { connectSliders, onLearnersButton, onTyped } from "./sliders.js";
import { SocketTransport } from "./socket.js";

/**
 * @typedef {object} Data What Python passes at each rerun.
 * @property {string} page
 * @property {string} name
 * @property {string} socket
 * @property {string} classSite Where others can reach this server, if that is known.
 * @property {boolean} hasReport Whether this rerun could read the player's last report.
 * @property {import("./sliders.js").Sliders} sliders
 * @property {Record<string, string>} fields The setting of each number field, by its label.
 * @property {{number: number, name: string, value: any}[]} entries
 * @property {Preset | null} [preset]
 * @typedef {import("../player/types.js").Preset} Preset
 * @typedef {{parentElement: HTMLElement, setStateValue: Function, data: Data}} Component
 */

const LEARNER_OF = { algorithm: 0, versus: 1 };
const AWAY_MS = 500;
const UNFOLDED = '[data-testid="stSidebar"] details[open]';
const ONLY_HERE =
  "This link opens on this computer only. For a class, start with: qviz --host 0.0.0.0";

export class HostedPlayer {
  keys = window;
  #path = location.pathname;
  #closing = new AbortController();
  #lastEntry = 0;
  /** @type {Record<string, number>} Values that the player already has, and Python will repeat. */
  #typed = {};
  /** @type {any} */
  #report = null;
  /** Whether the number fields, which are folded away, are behind the sliders. */
  #isRerunDue = false;
  #address;
  #transport;
  #mounted;
  #followSliders;

  /**
   * @param {HTMLElement} element
   * @param {Data} data
   * @param {Preset | null} [preset]
   */
  constructor(element, data, preset) {
    [this.data, this.preset] = [data, preset];
    // Any entries that are still waiting were made in the lesson before.
    if (preset?.lesson) this.#lastEntry = data.entries.at(-1)?.number ?? 0;
    this.#transport = new SocketTransport(data.socket, (isCutOff) =>
      player.notice.cutOff(isCutOff),
    );
    this.#mounted = mount(element, this.#transport, this);
    const { player, root } = this.#mounted;
    const sliders = () => (root.isConnected ? this.data.sliders : {});
    this.#followSliders = connectSliders(player, sliders, this.#closing.signal);
    onTyped(this.#closing.signal, (label, value) => {
      const name = root.isConnected && this.data.fields[label];
      if (!name) return;
      this.#typed[name] = value;
      player.choose({ settings: { [name]: value } });
    });
    onLearnersButton(this.#closing.signal, (two) => root.isConnected && player.choose({ two }));
    const { signal } = this.#closing;
    addEventListener("toggle", () => this.#isRerunDue && askForRerun(), { capture: true, signal });
    this.#address = addressFollower(player);
    player.open({ link: preset?.link ?? currentQuery() });
  }

  get mounted() {
    return this.#mounted;
  }

  get sharing() {
    const origin = (IS_LOCAL && this.data.classSite) || location.origin;
    return { site: origin + this.#path, note: IS_LOCAL && !this.data.classSite ? ONLY_HERE : "" };
  }

  /** @param {Component} component */
  render({ setStateValue, data }) {
    const { root, player } = this.#mounted;
    this.data = data;
    sendRerunsThrough(() => {
      if (root.isConnected) setStateValue("message", { ...this.#report, at: Date.now() });
    });
    // Streamlit forgets a message while its component is off the page, or when the server restarts.
    if (this.#report && !data.hasReport) askForRerun();
    for (const { number, name, value } of data.entries) {
      if (number <= this.#lastEntry) continue;
      this.#lastEntry = number;
      if (name === "relearn") player.setRelearning(value);
      else if (name === "learner") player.setLearner(value);
      else if (name === "world") player.choose({ world: value });
      else if (name in LEARNER_OF) player.choose({ algorithm: value, learner: LEARNER_OF[name] });
      else if (value !== this.#typed[name]) player.choose({ settings: { [name]: value } });
      delete this.#typed[name];
    }
    document.body.classList.toggle("qviz-has-sliders", Object.keys(data.sliders).length > 0);
    this.#mounted.refresh();
  }

  painted() {
    this.#followSliders();
    this.#reportIfChanged();
    if (!this.preset) keepAddress(this.#path, this.#address());
  }

  /** Streamlit also unmounts a component for a moment when it reconnects. */
  pauseIfAway() {
    setTimeout(() => location.pathname === this.#path || this.#mounted.suspend(), AWAY_MS);
  }

  remove() {
    this.#closing.abort();
    this.#mounted.remove();
    this.#transport.close();
  }

  #reportIfChanged() {
    const { player, root } = this.#mounted;
    if (player.isChoosing) return;
    const link = new URLSearchParams(player.address.slice(1));
    const report = {
      name: this.data.name,
      world: link.get("map"),
      algorithm: link.get("algorithm"),
      versus: link.get("versus"),
      learner: link.has("versus") ? player.learner : null,
      hasControls: root.dataset.show?.includes("controls"),
      settings: player.settingsAsSet,
      relearn: player.relearning,
      offeredAlgorithms: this.preset?.algorithms,
      offeredSettings: this.preset?.settings,
      lastEntry: this.#lastEntry,
    };
    if (same(report, this.#report)) return;
    // Sliders follow the player by themselves. A class's reruns for them would load the server.
    const slid = Object.fromEntries(Object.keys(this.data.sliders).map((name) => [name, null]));
    /** @param {any} each */
    const rest = (each) => ({ ...each, settings: { ...each?.settings, ...slid } });
    this.#isRerunDue = same(rest(report), rest(this.#report)) && !document.querySelector(UNFOLDED);
    this.#report = report;
    if (!this.#isRerunDue) askForRerun();
  }
}

// Inside another site's page, the Lab has no use for qviz's own menu of pages.
document.body.classList.toggle("qviz-embedded", self !== top);
