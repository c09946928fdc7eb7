"""Stands in for a student's browser: the Lessons page, and the Lab behind its board."""

import json
from pathlib import Path

from qviz.lessons.library import read_library
from qviz.lessons.panel import PanelRequest, answer_panel
from qviz.lessons.reader import parse_lesson
from qviz.typed_json import read_as
from tests.lab.viewer import Viewer

COURSE = Path(__file__).parents[2] / "docs" / "course"
_library = read_library(COURSE)
LESSONS = read_library().lessons | _library.lessons


def lesson_with(data, text=""):
    return parse_lesson(f'+++\nformat = 2\ntitle = "Mine"\n{data}\n+++\n{text}', "teacher/mine")


class Student:
    def __init__(self, lesson, lessons=LESSONS, has_editor=False, progress="", name=None):
        self.lessons, self.has_editor, self._link = lessons, has_editor, None
        self.panel = {"progress": progress, "lesson": lesson}
        self.do(opened=True, name=name)

    def do(self, **done):
        sent = {"progress": self.panel["progress"], "lesson": self.panel["lesson"], **done}
        request = read_as(PanelRequest, json.loads(json.dumps(sent)))
        self.panel = answer_panel(self.lessons, request, self.has_editor)
        return self

    @property
    def board(self):
        if self._link != (link := self.panel["preset"]["link"]):
            self._link, self._board = link, Viewer().ask("open", link=link).finish_jump()
        return self._board

    def drag(self, **settings):
        episodes = self.lessons[self.panel["lesson"]].relearn
        self.board.ask("relearn", settings=settings, episodes=episodes).finish_jump()
        return self

    def jump(self, episodes):
        self.board.ask("jump", episode=episodes).finish_jump()
        return self

    def answer(self, question, text):
        is_of_the_run = str(question) in self.panel["needs"]
        return (
            self.check(question, answer=str(text))
            if is_of_the_run
            else self.do(question=question, answer=str(text))
        )

    def check(self, question, **done):
        answer = self.board.ask("judge", needs=self.panel["needs"][str(question)]).answer
        told = {key: answer[key] for key in ("run", "found", "problem") if key in answer}
        return self.do(question=question, **told, **done)

    def hand_in(self, folder, called=None):
        file = self.do(hand_in=True).panel["download"]
        (path := folder / (called or file["name"])).write_text(file["text"], "utf-8")
        return path

    def result(self, question):
        return self.panel["after"].get(f"result {question}", "")

    def is_right(self, question):
        return "feedback right" in self.result(question)

    @property
    def sees(self):
        return "".join([*self.panel["before"].values(), *self.panel["after"].values()])

    @property
    def passed(self):
        return [each["key"] for each in self.panel["menu"] if each["passed"]]
