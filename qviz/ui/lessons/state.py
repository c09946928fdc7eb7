"""One student's lessons: their progress, and a view of the Lab in the lesson that is open."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from qviz.errors import unknown
from qviz.lessons.lesson import Lesson
from qviz.lessons.library import Library, read_library
from qviz.lessons.progress import Progress, read_progress
from qviz.ui.components import STORE, message_from, mount_unseen
from qviz.ui.lab_view import LabView, page_view
from qviz.ui.visitor import per_session


@dataclass
class LessonsState:
    library: Library = field(default_factory=read_library)
    progress: Progress | None = None  # None until the browser sends what it has stored.
    visit: str = ""  # Part of each widget's key, so that they can be cleared.
    # Identifies this session, so that a stale message resent after a server restart is ignored.
    id: str = field(default_factory=lambda: uuid4().hex)
    link_problem: str = ""
    is_asked_to_confirm: bool = False  # True while "Forget my answers" awaits confirmation.
    answers_at_opening: dict[str, Any] = field(default_factory=dict)  # In the open lesson.
    _times_forgotten: int = 0
    _last_handled: object = None
    _view: LabView | None = None

    def lesson(self, progress: Progress) -> Lesson:
        lessons = self.library.lessons
        return lessons.get(progress.current) or next(iter(lessons.values()))

    def follow_link(self, progress: Progress, key: str) -> None:
        if key in self.library.lessons:
            progress.current = key
        else:
            self.link_problem = str(unknown("lesson", key, self.library.lessons))

    def view(self, progress: Progress, lesson: Lesson) -> LabView:
        """The lesson's LabView. Changing lesson or starting over makes a new one."""
        view = page_view("lessons", f"{lesson.key} {self._times_forgotten}")
        if view is not self._view:
            # Clear it once they change lesson.
            self.link_problem = "" if self._view else self.link_problem
            self.answers_at_opening = deepcopy(progress.of(lesson))
        self._view = view
        return view

    def start_over(self) -> None:
        self.progress, self.visit = Progress(), uuid4().hex
        self._times_forgotten += 1
        self.is_asked_to_confirm = False

    def handle(self, sent: object) -> None:
        """The browser sends what it has stored at first, and again when another tab changes it."""
        if not isinstance(sent, dict) or sent.get("asker") != self.id or sent == self._last_handled:
            return
        self._last_handled, stored = sent, read_progress(str(sent.get("text")))
        if not (progress := self.progress):
            self.progress = stored
        # Accept it only if nothing was answered here since. Otherwise the browser merges and
        # resends.
        elif sent.get("replaces") == progress.to_text():
            lesson = self.lesson(progress)
            if stored.of(lesson) != progress.of(lesson):
                self.visit = uuid4().hex
            progress.answers = stored.answers

    def store(self) -> None:
        """Have the browser keep the progress or, at first, send what it has kept."""
        text = self.progress.to_text() if self.progress else None
        data = {"text": text, "timesForgotten": self._times_forgotten, "asker": self.id}
        mount_unseen(STORE, data)


def lessons_state() -> LessonsState:
    state = per_session("lessons", LessonsState)
    state.handle(message_from(STORE))
    # Remove ?lesson= from the address, or a refresh would go back to that lesson.
    if state.progress and (linked := st.query_params.pop("lesson", None)):
        state.follow_link(state.progress, linked)
    return state
