/** A clock and a Lab that move only when a test tells them to, so that it can force any order. */

import assert from "node:assert/strict";
import { Player } from "../../qviz/player/play/player.js";

export const STEPS_PER_EPISODE = 10;
const EPISODES_PER_ANSWER = 100;

/** Lets every promise that can settle do so. */
export const settle = () => new Promise(setImmediate);

export class FakeClock {
  #now = 0;
  #timers = new Set();
  now = () => this.#now;

  setTimeout(work, ms) {
    const timer = { work, at: this.#now + ms };
    this.#timers.add(timer);
    return timer;
  }

  clearTimeout(timer) {
    this.#timers.delete(timer);
  }

  advance(ms) {
    this.#now += ms;
    for (const timer of [...this.#timers].sort((one, other) => one.at - other.at)) {
      if (timer.at <= this.#now && this.#timers.delete(timer)) timer.work();
    }
  }
}

/** Speaks the protocol of qviz/lab. Its run is only a list of changes to α, by step. */
export class FakeLab {
  /** Null until it has been given a run. */
  changes = null;
  limit = 1e6;
  #encoders = 0;
  #width = 0;
  #last = null;

  answer(request) {
    const { command } = request;
    if (!this.changes && command.name !== "open") return { lost: true };
    const answer = this[command.name](command, request);
    const address = `?step=0&changes=${this.changes.map((each) => each.join(":")).join()}`;
    const changes = this.changes.slice(1).map(([step]) => step);
    return { address, changes, limit: this.limit, atLimit: "The end.", nearby: 4, ...answer };
  }

  open({ link }, request) {
    const given = new URLSearchParams(link);
    const changes = (given.get("changes") ?? "0:0.5").split(",");
    this.changes = changes.map((each) => each.split(":").map(Number));
    const until = Number(given.get("step"));
    const opened = {
      problems: [],
      options: { speed: Number(given.get("speed") ?? 10), relearn: false },
    };
    const furthest = Number(given.get("furthest"));
    return { ...this.jump({ until }, { ...request, step: 0 }), opened, furthest, isNewRun: true };
  }

  frames({ start, count = 1 }, request) {
    const isHeld = request.encoder === this.#encoder && request.view.width === this.#width;
    const goesOn = isHeld && start === this.#last;
    const steps = Array.from({ length: count }, (_, n) => start + n + Number(goesOn));
    const frames = steps.filter((step) => step <= this.limit).map((step) => this.#frame(step));
    if (goesOn) return { encoder: this.#encoder, frames };
    if (isHeld) return { encoder: this.#encoder, frames, restart: true };
    this.#encoders++;
    this.#width = request.view.width;
    return { encoder: this.#encoder, frames, restart: true, scene: request.view };
  }

  play({ start }, request) {
    return this.frames({ start, count: 10 }, request);
  }

  jump({ episode = 0, until = 0 }, request) {
    const wanted = Math.max(episode * STEPS_PER_EPISODE, until, request.step);
    const step = Math.min(wanted, request.step + EPISODES_PER_ANSWER * STEPS_PER_EPISODE);
    return { ...this.#show(step, request), goal: step < wanted ? { episode, until } : null };
  }

  set({ settings }, request) {
    const before = this.changes.filter(([step]) => step < request.step);
    this.changes = [...before, [request.step, settings.alpha]];
    const note = "It applies from the next step.";
    return { ...this.#show(request.step, request), furthest: request.step, note };
  }

  relearn({ settings, episodes }, request) {
    this.changes = [[0, settings.alpha ?? this.#alphaAt(request.step)]];
    const answer = this.jump({ episode: episodes || 100 }, { ...request, step: 0 });
    return { ...answer, furthest: 0, isNewRun: true };
  }

  reset(_, request) {
    this.changes = [[0, this.#alphaAt(request.step)]];
    return { ...this.#show(0, request), furthest: 0, isNewRun: true };
  }

  get #encoder() {
    return `encoder ${this.#encoders}`;
  }

  #alphaAt(step) {
    return this.changes.findLast(([at]) => at <= step)[1];
  }

  #show(step, request) {
    this.#last = null;
    return { ...this.frames({ start: step }, request), show: step };
  }

  #frame(step) {
    this.#last = step;
    const episodes = step / STEPS_PER_EPISODE;
    const position = { episode: Math.ceil(episodes), finished: Math.floor(episodes), epsilon: 0.1 };
    const settings = { alpha: this.#alphaAt(step), epsilon: 1 };
    return {
      step,
      patch: { "run/position": { step: position }, "run/settings": { step: settings } },
    };
  }
}

/** A player, with a transport that holds each request until the test has it answered. */
export class Rig {
  clock = new FakeClock();
  lab = new FakeLab();
  /** Every request that has been answered. */
  requests = [];
  waiting = null;
  player = new Player(this, this.clock, () => {});

  static async opened(link = "") {
    const rig = new Rig();
    rig.player.setView({ width: 1280 });
    rig.player.open({ link });
    await rig.answerAll();
    rig.requests = [];
    return rig;
  }

  send(request) {
    assert.equal(this.waiting, null, "A transport is given one request at a time.");
    return new Promise((resolve) => {
      this.waiting = { request, resolve };
    });
  }

  /** The Lab's own answer, unless another is given. */
  async answer(instead) {
    const { request, resolve } = this.waiting;
    this.waiting = null;
    this.requests.push(request);
    resolve(instead ?? this.lab.answer(request));
    await settle();
  }

  async answerAll() {
    await settle();
    while (this.waiting) await this.answer();
  }

  /** Time passes, a screen's frame at a time. The Lab answers at once, unless it is silent. */
  async pass(ms, { silent = false } = {}) {
    for (let passed = 0; passed < ms; passed += 20) {
      this.clock.advance(20);
      this.player.tick(20);
      await (silent ? settle() : this.answerAll());
    }
  }

  /** Each of these commands so far, with the step that it named. */
  sent(name) {
    const named = this.requests.filter(({ command }) => command.name === name);
    return named.map(({ command, step }) => ({ ...command, step }));
  }
}
