"""How far a student has got in one lesson, and so which of its parts are open to them."""

from functools import cached_property

from qviz.lessons.lesson import Lesson, Option
from qviz.lessons.marks import Mark, marks_for
from qviz.lessons.progress import Work


class Standing:
    def __init__(self, lesson: Lesson, work: Work, name: str, has_editor: bool) -> None:
        self.lesson, self.work, self.name = lesson.for_student(name), work, name
        self.is_coded = has_editor and lesson.extra == "code"  # They write its code in the page.

    @cached_property
    def marks(self) -> list[Mark]:
        return marks_for(self.lesson, self.work)

    @property
    def predicted(self) -> Option | None:
        return self.lesson.predict.option(self.work.prediction) if self.lesson.predict else None

    @property
    def has_predicted(self) -> bool:
        return not self.lesson.predict or bool(self.predicted)

    @property
    def may_try(self) -> bool:
        """Whether the board is unlocked. A run of their own needs their name."""
        return self.has_predicted and bool(self.name or not self.lesson.is_personal)

    @property
    def sees_questions(self) -> bool:
        return self.has_predicted and (self.work.explained or not self.lesson.predict)

    @property
    def is_done(self) -> bool:
        # In format 1 a lesson had one question. Its author may have added more since.
        if self.work.code or (self.work.passed and len(self.lesson.questions) == 1):
            return True
        return not self.is_coded and all(mark.is_right for mark in self.marks)
