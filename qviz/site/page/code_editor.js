/** Where a student writes update_q. The text is stored at every key, before any of it is run. */

import { element, find, setText } from "../player/dom.js";
import { recall, store } from "../player/storage.js";

const INDENT = "    ";
const MARKUP = `
  <div class="source">
    <pre aria-hidden="true"></pre>
    <textarea aria-label="Your code" aria-describedby="editor-keys" wrap="off" spellcheck="false"
      autocapitalize="off" autocomplete="off" autocorrect="off"></textarea>
  </div>
  <div class="buttons">
    <button type="button" name="run" class="primary" title="Ctrl+Enter">Run</button>
    <button type="button" name="stop" hidden>Stop</button>
    <span id="editor-keys">Tab indents. Esc, then Tab, leaves.</span>
    <button type="button" name="again" title="Ctrl+Z in the editor undoes this">Start again</button>
  </div>
  <div role="status" data-testid="verdicts"></div>`;
const STOPPED = "Your code was stopped. Is there a loop that never ends? Your text is safe.";

/** @typedef {{reports: {passed: boolean, text: string}[], printed: string}} Verdict */

export class CodeEditor {
  root = Object.assign(element("div", "qviz-lesson editor"), { innerHTML: MARKUP, hidden: true });
  /** @type {HTMLTextAreaElement} */
  #text = find(this.root, "textarea");
  #name = "";
  #starter = "";
  #isRunning = false;
  #python;

  /** @param {{run: (source: string) => Promise<Verdict | null>, stop: () => void}} python */
  constructor(python) {
    this.#python = python;
    const button = (/** @type {string} */ name) => find(this.root, `[name="${name}"]`);
    button("run").addEventListener("click", () => this.#run());
    button("stop").addEventListener("click", python.stop);
    button("again").addEventListener("click", () => {
      this.#text.select();
      this.#type(this.#starter);
    });
    this.#text.addEventListener("input", () => {
      store(this.#name, this.#text.value);
      this.#numberLines();
    });
    // Another tab's edits show here, so that a key pressed here does not write over them.
    addEventListener("storage", () => this.#load());
    this.#text.addEventListener("focus", () => this.#load());
    let mayLeave = false;
    this.#text.addEventListener("keydown", (event) => {
      if (!(mayLeave && event.key === "Tab") && this.#handleKey(event)) event.preventDefault();
      mayLeave = event.key === "Escape" || (mayLeave && event.key === "Shift");
    });
  }

  /**
   * @param {string} lesson
   * @param {string | null} starter Null if the lesson has no editor, or not yet.
   */
  show(lesson, starter) {
    if (!starter || this.#name !== `code ${lesson}`) this.#say([]);
    [this.root.hidden, this.#name, this.#starter] = [!starter, `code ${lesson}`, starter ?? ""];
    this.#load();
  }

  /** @param {boolean} wasLearning Whether the board was running the code. */
  stopped(wasLearning) {
    if (this.#isRunning || wasLearning) this.#say([{ passed: false, text: STOPPED }]);
    this.#setRunning(false);
  }

  #load() {
    const text = recall(this.#name) ?? this.#starter;
    if (text !== this.#text.value) this.#text.value = text;
    this.#numberLines();
  }

  #numberLines() {
    const lines = this.#text.value.split("\n");
    setText(find(this.root, "pre"), lines.map((_, n) => n + 1).join("\n"));
    this.#text.rows = lines.length;
  }

  async #run() {
    if (this.#isRunning) return;
    this.#setRunning(true);
    this.#say([]);
    const verdict = await this.#python.run(this.#text.value);
    this.#setRunning(false);
    if (verdict) this.#say(verdict.reports, verdict.printed);
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    this.#isRunning = isRunning;
    setText(find(this.root, '[name="run"]'), isRunning ? "Running…" : "Run");
    find(this.root, '[name="stop"]').hidden = !isRunning;
  }

  /**
   * @param {Verdict["reports"]} reports
   * @param {string} [printed]
   */
  #say(reports, printed = "") {
    const box = find(this.root, '[role="status"]');
    box.replaceChildren(
      ...reports.map(({ passed, text }) =>
        element("p", `feedback ${passed ? "right" : "wrong"}`, text),
      ),
    );
    if (printed) box.append(element("pre", "", `It printed:\n${printed}`));
    box.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was one of the editor's own.
   */
  #handleKey({ key, shiftKey, ctrlKey, metaKey, isComposing }) {
    const { value, selectionStart: start, selectionEnd: end } = this.#text;
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    if (isComposing) return false;
    if (key === "Enter" && (ctrlKey || metaKey)) this.#run();
    else if (key === "Enter") {
      this.#type(`\n${/^\s*/.exec(before)?.[0]}${/^[^#]*:\s*$/.test(before) ? INDENT : ""}`);
    } else if (key === "Tab" && !shiftKey && start === end) this.#type(INDENT);
    else if (key === "Tab") this.#shiftLines(lineStart, end, shiftKey);
    else if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      this.#text.selectionStart -= INDENT.length;
      return false;
    } else return false;
    return true;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {boolean} isOutward
   */
  #shiftLines(start, end, isOutward) {
    const lines = this.#text.value.slice(start, end);
    const shifted = isOutward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted === lines) return;
    const wasSelected = this.#text.selectionStart !== end;
    this.#text.setSelectionRange(start, end);
    this.#type(shifted);
    if (wasSelected) this.#text.selectionStart = start;
  }

  /** @param {string} text It replaces the selection. Only execCommand lets Ctrl+Z undo that. */
  #type(text) {
    this.#text.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
