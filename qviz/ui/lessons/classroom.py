"""One student's lessons: their progress, and a Lab for the lesson that is open."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from qviz.errors import unknown
from qviz.lessons.lesson import Lesson
from qviz.lessons.library import Library, read_library
from qviz.lessons.progress import Progress, read_progress
from qviz.saved import Bookmark
from qviz.saved.link import Link
from qviz.serving.seats import Seat
from qviz.ui.components import STORE, message_from, mount_unseen
from qviz.ui.visitor import kept


@dataclass
class Classroom:
    library: Library = field(default_factory=read_library)
    progress: Progress | None = None  # Until the browser has said what it has stored.
    visit: str = ""  # Part of each widget's key, so that they can be cleared.
    # After a restart the browser sends its last message again, which is out of date by then.
    id: str = field(default_factory=lambda: uuid4().hex)
    link_problem: str = ""
    is_asked_to_confirm: bool = False  # That their answers are to be forgotten.
    _times_forgotten: int = 0
    _last_heard: object = None
    _seat: Seat | None = None

    def lesson(self, progress: Progress) -> Lesson:
        lessons = self.library.lessons
        return lessons.get(progress.current) or next(iter(lessons.values()))

    def follow_link(self, progress: Progress, key: str) -> None:
        if key in self.library.lessons:
            progress.current = key
        else:
            self.link_problem = str(unknown("lesson", key, self.library.lessons))

    def seat(self, lesson: Lesson) -> Seat:
        seat = self._seat
        if not seat or seat.stage != lesson.key or seat.is_lost:
            started_over = not seat and self._times_forgotten > 0
            self.link_problem = "" if seat else self.link_problem  # They have moved on.
            seat = self._seat = Seat(Link(Bookmark(lesson.recipe)), lesson.key, not started_over)
        return seat

    def start_over(self) -> None:
        self.progress, self.visit, self._seat = Progress(), uuid4().hex, None
        self._times_forgotten += 1
        self.is_asked_to_confirm = False

    def hear(self, sent: object) -> None:
        """The browser sends what it has stored at first, and again when another tab changes it."""
        if not isinstance(sent, dict) or sent.get("asker") != self.id or sent == self._last_heard:
            return
        self._last_heard, stored = sent, read_progress(str(sent.get("text")))
        if not (progress := self.progress):
            self.progress = stored
        # If more has been answered here meanwhile, the browser will add that and send it again.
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


def visitor_classroom() -> Classroom:
    classroom = kept("classroom", Classroom)
    classroom.hear(message_from(STORE))
    # It leaves the address, or a refresh would go back to that lesson.
    if classroom.progress and (linked := st.query_params.pop("lesson", None)):
        classroom.follow_link(classroom.progress, linked)
    return classroom
