/** Tells Python where a slider is while it is still held. See qviz/ui/drags.py. */

import { connectSliders } from "./sliders.js";

/** A rerun that another one cuts short never answers. */
const LONGEST_WAIT_MS = 1500;

/** @type {{parentElement: HTMLElement, setStateValue: Function, data: any}} */
let page;
/** @type {{name: string, key: string, value: number} | null} */
let unsent = null;
let [sentAt, timer] = [0, 0];

/** @param {typeof page} component */
export function render(component) {
  page = component;
  if (page.data.answered === sentAt) sendNext();
}

/** One value is on its way at a time, so a slow server skips values and never falls behind. */
function sendNext() {
  clearTimeout(timer);
  timer = unsent ? setTimeout(sendNext, LONGEST_WAIT_MS) : 0;
  if (!unsent || !page.parentElement.isConnected) return;
  sentAt = Math.max(Date.now(), sentAt + 1);
  page.setStateValue("message", { ...unsent, at: sentAt });
  unsent = null;
}

const listener = {
  frame: null,
  drag(/** @type {Record<string, number>} */ settings) {
    const [[name, value]] = Object.entries(settings);
    unsent = { name, key: sliders()[name]?.key, value };
    if (!timer) sendNext();
  },
  release: () => unsent && sendNext(),
};
const sliders = () => (page?.parentElement.isConnected ? page.data.sliders : {});
connectSliders(listener, sliders, new AbortController().signal);
