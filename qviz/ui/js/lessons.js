/** Puts the parts of the Lessons page where pages/lessons.py has left room for them. */

import { currentQuery, keepAddress } from "../player/address.js";
import { Lessons } from "../player/lesson/lessons.js";
import { HostedPlayer } from "./hosted_player.js";

/** @import { Component } from "./hosted_player.js" */

const RETRY_MS = 700;
const LONGEST_WAIT_MS = 20_000;

/** @type {Component & {data: {path: string}}} The board's, from the latest rerun. */
let latest;
/** @type {HostedPlayer | undefined} */
let hosted;
let pagePath = "";

const lessons = new Lessons({
  /** It keeps trying through an outage, so that no answer is lost. */
  async ask(request) {
    for (;;) {
      const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
      try {
        const sent = { method: "POST", body: JSON.stringify(request), signal };
        return await (await fetch(latest.data.path, sent)).json();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  },
  openBoard(element, preset) {
    hosted = new HostedPlayer(element, latest.data, preset);
    hosted.render(latest);
    return hosted;
  },
  shown: ({ lesson }) => keepAddress(pagePath, `?${new URLSearchParams({ lesson })}`),
});

/** @param {Component & {data: {path: string, part: keyof Lessons["parts"]}}} component */
export function render(component) {
  const { parentElement, data } = component;
  if (!parentElement.isConnected) return; // They left while this file was loading.
  const part = lessons.parts[data.part];
  if (part.parentElement !== parentElement) parentElement.append(part);
  if (data.part !== "board") return;
  latest = component;
  if (!pagePath) lessons.open(new URLSearchParams(currentQuery()).get("lesson") ?? "");
  pagePath = location.pathname;
  hosted?.render(component);
  return () => hosted?.pauseIfAway();
}
