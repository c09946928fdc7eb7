"""A student's answers. They are kept in the student's browser, and nowhere else."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from qviz.lessons.lesson import Lesson, Question

FORMAT = 1


@dataclass
class Progress:
    current: str = ""
    # By lesson: "prediction", whether it was "explained", the "answers" tried, "passed", and
    # any "code" that passed it.
    # Lessons that this server does not have are kept as they are.
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)

    def of(self, lesson: Lesson) -> dict[str, Any]:
        return self.answers.setdefault(lesson.key, {})

    def has_passed(self, lesson: Lesson) -> bool:
        return bool(self.of(lesson).get("passed"))

    def to_text(self) -> str:
        answers = {key: given for key, given in self.answers.items() if given}
        return json.dumps({"format": FORMAT, "current": self.current, "answers": answers})

    def report(self, lessons: Iterable[Lesson]) -> str:
        lines = ["qviz: my answers"]
        for number, lesson in enumerate(lessons, 1):
            given, ending = self.of(lesson), lesson.ending
            lines += [
                "",
                f"{number}. {lesson.title}: {'done' if given.get('passed') else 'not done'}",
            ]
            if "prediction" in given:
                lines += _answered(lesson.predict, [given["prediction"]])
            if code := given.get("code"):
                lines += ["   The code that passed:", indent(str(code).rstrip(), " " * 5)]
            elif isinstance(ending, Question):
                lines += _answered(ending, given.get("answers", []))
            elif given.get("passed"):
                lines.append(f"   Challenge met: {ending.task}")
        return "\n".join(lines) + "\n"


def read_progress(text: str) -> Progress:
    """Whatever cannot be read counts as no progress."""
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        stored = json.loads(text)
        answers = {
            key: given
            for key, given in stored["answers"].items()
            if isinstance(given, dict) and isinstance(given.get("answers", []), list)
        }
        current = stored.get("current")
        return Progress(current if isinstance(current, str) else "", answers)
    return Progress()


def _answered(question: Question, texts: list[str]) -> list[str]:
    options = filter(None, map(question.option, texts))
    marked = [f"     {option.text} ({'right' if option.right else 'wrong'})" for option in options]
    return [f"   {question.text}", *marked] if marked else []
