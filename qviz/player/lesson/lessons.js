/** The Lessons page, in any host. It passes on what a student does: qviz/lessons/panel.py decides the rest. */

import { download, element } from "../dom.js";
import { forget, recall, store } from "../storage.js";
import { blocksDrawer } from "./blocks.js";
import { menuDrawer } from "./menu.js";
import { tabsDrawer } from "./tabs.js";

/**
 * @import { Preset } from "../types.js"
 * @typedef {object} Panel
 * @property {string} progress To be stored.
 * @property {string} lesson
 * @property {{key: string, title: string, passed: boolean}[]} menu
 * @property {string} name The student's.
 * @property {Record<string, string>} before HTML for above the controls,
 * @property {Record<string, string>} after and for below them.
 * @property {Record<string, object[]>} needs By number, for each question about the board's run.
 * @property {{name: string, text: string} | null} download A file to hand in.
 * @property {string | null} starter Code to begin with, if there is an editor.
 * @property {Preset} preset
 * @property {import("./tabs.js").Tab[]} tabs
 *
 * @typedef {object} Board A player, as its host holds it.
 * @property {Preset} preset
 * @property {ReturnType<import("../mount.js").mount>} mounted
 * @property {() => void} remove
 *
 * @typedef {object} LessonHost
 * @property {(request: object) => Promise<any>} ask
 * @property {(element: HTMLElement, preset: Preset) => Board} openBoard
 * @property {(panel: Panel) => void} shown
 */

export class Lessons {
  /** For the host to place, with its own controls between `before` and `after`. */
  parts = {
    menu: element("div", "qviz-lesson lesson-menu"),
    before: element("div", "qviz-lesson lesson-text"),
    after: element("div", "qviz-lesson lesson-text"),
    board: element("div", "qviz-lesson-board"),
  };
  /** @type {Board | null} */
  board = null;
  /** @type {Panel | null} */
  #panel = null;
  #linked = "";
  #turn = Promise.resolve();
  #boardBox = element("div");
  #draw;
  #host;

  /** @param {LessonHost} host */
  constructor(host) {
    this.#host = host;
    const { menu, before, after, board } = this.parts;
    this.#draw = {
      menu: menuDrawer(
        menu,
        (key) => this.open(key),
        () => this.#forget(),
      ),
      before: blocksDrawer(before),
      after: blocksDrawer(after),
      tabs: tabsDrawer(board, this.#boardBox),
    };
    for (const part of [before, after]) {
      // An arrow key checks each option that it passes, and a prediction cannot be taken back.
      let isByArrow = false;
      part.addEventListener("keydown", (/** @type {any} */ { target, key }) => {
        isByArrow = key.startsWith("Arrow");
        if (target.name === "prediction" && ["Enter", " "].includes(key))
          this.act({ prediction: target.value });
      });
      part.addEventListener("change", (/** @type {any} */ { target }) => {
        if (target.name === "name") this.act({ name: target.value });
      });
      part.addEventListener("pointerdown", () => {
        isByArrow = false;
      });
      part.addEventListener("click", (/** @type {any} */ { target }) => {
        if (target.name === "prediction" && !isByArrow) this.act({ prediction: target.value });
        if (target.name === "restore") this.act({}).then(() => this.restartBoard());
        if (["explain", "hand_in"].includes(target.name)) this.act({ [target.name]: true });
        else if (target.name === "lesson") this.open(target.value);
      });
      part.addEventListener("submit", (/** @type {any} */ event) => {
        event.preventDefault();
        this.#check(event.target, event.submitter?.name === "impossible");
      });
    }
    // All of a browser's tabs share the progress. One that is asleep may miss the event.
    const catchUp = () =>
      this.#panel && recall("progress") !== this.#panel.progress && this.act({});
    addEventListener("storage", ({ key }) => (key ?? "progress").endsWith("progress") && catchUp());
    document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  }

  /** @param {string} lesson If it is empty, the one that they last opened. */
  open(lesson) {
    this.#linked = lesson;
    return this.act({ lesson, opened: true });
  }

  /** @param {object} done Some fields of a PanelRequest. */
  act(done) {
    const lesson = this.#panel?.lesson;
    this.#turn = this.#turn
      .then(async () => {
        // It was done in a lesson that they have left since.
        if (!("lesson" in done) && lesson !== this.#panel?.lesson) return;
        const answer = await this.#ask({ lesson, ...done });
        if (answer.problem) this.parts.after.append(element("p", "feedback wrong", answer.problem));
        else this.#show(answer, done);
      })
      .catch(reportError);
    return this.#turn;
  }

  /** Starts the lesson's run again, with a new player. */
  restartBoard() {
    if (!this.#panel) return;
    this.board?.remove();
    this.board = this.#host.openBoard(this.#boardBox, this.#panel.preset);
    this.board.mounted.refresh();
  }

  /** If another tab stores progress meanwhile, it is asked again, so that neither's work is lost. */
  async #ask(/** @type {object} */ request) {
    for (;;) {
      const progress = recall("progress") ?? "";
      const answer = await this.#host.ask({ ...request, linked: this.#linked, progress });
      if (progress !== (recall("progress") ?? "")) continue;
      if (answer.progress && answer.progress !== progress) store("progress", answer.progress);
      return answer;
    }
  }

  /**
   * @param {Panel} panel
   * @param {object} done
   */
  #show(panel, done) {
    const isNew = panel.lesson !== this.#panel?.lesson || "forget" in done;
    const isFirst = !this.#panel; // Scrolling then would move the page that a frame is in.
    this.#panel = panel;
    this.#draw.menu(panel);
    this.#host.shown(panel);
    // Or what was typed in one lesson could stay in the next.
    if (isNew) for (const draw of [this.#draw.before, this.#draw.after]) draw({});
    const changed = [...this.#draw.before(panel.before), ...this.#draw.after(panel.after)];
    this.#draw.tabs(panel.tabs);
    this.#showName(panel.name);
    if (panel.download) download(panel.download.name, panel.download.text);
    if (isNew || !this.board || panel.preset.link !== this.board.preset.link) this.restartBoard();
    else Object.assign(this.board, { preset: panel.preset }).mounted.refresh();

    if (isFirst) return;
    if (isNew) this.parts.before.scrollIntoView({ block: "start" });
    else if (Object.keys(done).length) bringIntoView(changed, done);
  }

  /**
   * A question about the run goes first to the board's own Lab, which has that.
   * @param {HTMLFormElement} form
   * @param {boolean} impossible
   */
  async #check(form, impossible) {
    const question = Number(form.dataset.question);
    const needs = this.#panel?.needs[question];
    const answer = new FormData(form).get("answer") ?? "";
    if (!needs || impossible) return this.act({ question, impossible, answer });
    await this.#turn; // A name that has just been typed brings a new board.
    const { board } = this;
    if (!board || !form.isConnected) return;
    form.ariaBusy = "true";
    const { run, found, problem } = await board.mounted.player.consult({ name: "judge", needs });
    form.ariaBusy = null;
    if (board === this.board) this.act({ question, answer, run, found, problem });
  }

  /** @param {string} name */
  #showName(name) {
    for (const part of [this.parts.before, this.parts.after]) {
      const field = /** @type {HTMLInputElement} */ (part.querySelector('[name="name"]'));
      if (field && field !== document.activeElement) field.value = name;
    }
  }

  #forget() {
    forget("code");
    this.act({ lesson: "", forget: true, opened: true });
  }
}

/**
 * Scrolls to what the student has just revealed. The verdict on their code stays in view.
 * @param {HTMLElement[]} changed
 * @param {object} done
 */
function bringIntoView(changed, done) {
  if ("passing_code" in done || "name" in done) return;
  const wanted = "question" in done ? [`result ${done.question}`] : ["try", "why", "handed in"];
  const revealed = changed.find(({ dataset }) => wanted.includes(dataset.block ?? ""));
  revealed?.scrollIntoView({ block: "nearest" });
}
