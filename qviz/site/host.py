"""Answers the published page. It runs under Pyodide, in a Web Worker: see page/worker.js."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.lab.lab import Lab
from qviz.lab.local import answer_locally, as_json
from qviz.lessons.library import Library, read_library
from qviz.site.own_code import OwnCode
from qviz.typed_json import read_as
from qviz.worlds.named import read_worlds, teachers_worlds


class SiteHost:
    def __init__(self, course: str) -> None:
        """`course` is a folder, which may have a teacher's `lessons` and `worlds`."""
        self._course = Path(course)
        self._labs: dict[int, Lab] = {}
        self._own_code = OwnCode()
        if (worlds := self._course / "worlds").is_dir():
            teachers_worlds.update(read_worlds(worlds))

    def handle(self, call: str) -> str:
        match json.loads(call):
            case {"lab": number, "request": request, "codeFor": lesson}:
                if number not in self._labs:
                    self._labs[number] = self._new_lab(lesson)
                return answer_locally(self._labs[number], request)
            case {"close": number}:
                self._labs.pop(number, None)
                return "{}"
            case {"lessons": request}:
                return as_json(self._answer_lessons(request))
            case {"run": source}:
                return as_json(self._own_code.run(source))
        raise ValueError(f"Unknown call: {call[:100]}")

    def _new_lab(self, lesson: str) -> Lab:
        """Given a lesson, it runs the code that the student last ran, in that lesson's world."""
        if not lesson:
            return Lab()
        return Lab(
            partial(self._own_code.beside_the_true_rule, self._read().lessons[lesson].recipe)
        )

    def _answer_lessons(self, request: Any) -> Json:
        from qviz.lessons.panel import PanelRequest, answer_panel  # The Lab starts without it.

        try:
            return answer_panel(self._read().lessons, read_as(PanelRequest, request), True)
        except InputError as error:
            return {"problem": str(error)}

    def _read(self) -> Library:
        return read_library(*self._course.glob("lessons"))
