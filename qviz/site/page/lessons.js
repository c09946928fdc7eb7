/** The Lessons page, with an editor for the lesson in which the student writes the rule. */

import { element } from "../player/dom.js";
import { Lessons } from "../player/lesson/lessons.js";
import { Board } from "./board.js";
import { CodeEditor } from "./code_editor.js";

/**
 * @param {import("./pages.js").Context} context
 * @returns {import("./pages.js").Page}
 */
export function lessonsPage(context) {
  const { python } = context;
  const controls = element("div", "lesson-controls");
  /** The lesson whose board runs the student's code. Only pressing Run sets it. */
  let codeFor = "";
  let current = "";

  const lessons = new Lessons({
    ask: (request) => python.ask({ lessons: request }),
    openBoard(player, preset) {
      const board = new Board(context, { player, controls }, { preset, codeFor });
      board.mounted.player.open({ link: preset.link });
      return board;
    },
    shown({ lesson, starter }) {
      if (lesson !== current || !starter) codeFor = "";
      current = lesson;
      editor.show(lesson, starter);
      root.classList.toggle("coding", Boolean(starter));
      context.setAddress(root, `?${new URLSearchParams({ lesson })}`);
    },
  });

  /** @param {string} lesson Or "", for qviz's own rule. */
  function restartBoard(lesson) {
    if (!lesson && !codeFor) return;
    codeFor = lesson;
    lessons.restartBoard();
    if (lesson) lessons.board?.mounted.player.playWhenReady();
  }

  const editor = new CodeEditor({
    async run(source) {
      const lesson = current;
      const verdict = await python.ask({ run: source }, true);
      if (lesson !== current) return null;
      restartBoard(verdict.canLearn ? lesson : "");
      if (verdict.passed) lessons.act({ passing_code: source });
      return verdict;
    },
    stop: () => python.stopOwnCode(),
  });
  python.onStopped = () => {
    editor.stopped(Boolean(codeFor));
    restartBoard("");
  };

  const { menu, before, after, board } = lessons.parts;
  const text = element("div", "text", before, editor.root, controls, after);
  const root = element("div", "page lessons", element("div", "side", menu, text), board);
  return {
    root,
    show: (query) => lessons.open(new URLSearchParams(query).get("lesson") ?? current),
    hide: () => lessons.board?.mounted.suspend(),
  };
}
