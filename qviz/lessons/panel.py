"""The Lessons page, for every host: what a student does goes in, and what to show comes out.

It keeps nothing. The browser sends the student's progress each time, and stores what comes back.
"""

from dataclasses import dataclass, field
from typing import Any

from qviz.errors import unknown
from qviz.figures.canvas import Json
from qviz.lessons.board import preset_for, tabs_for
from qviz.lessons.challenge import Challenge
from qviz.lessons.lesson import Lesson, Question
from qviz.lessons.library import Library
from qviz.lessons.progress import Progress, read_progress
from qviz.lessons.text import LessonText


@dataclass(frozen=True)
class PanelRequest:
    """The student has opened a lesson, or done one thing in it."""

    progress: str = ""  # As it is stored.
    lesson: str = ""  # If it is empty, the one that they last opened.
    linked: str = ""  # The one that they asked for, which may not exist.
    opened: bool = False
    forget: bool = False
    prediction: str = ""
    explain: bool = False
    answer: str = ""
    met: list[bool] = field(default_factory=list)  # Which needs the run on screen meets.
    passing_code: str = ""


def answer_panel(library: Library, request: PanelRequest, has_editor: bool = False) -> Json:
    """The answer is a Panel, as in qviz/player/lesson/lessons.js."""
    lessons, progress = library.lessons, read_progress(request.progress)
    problems = [("Left out of the lessons:", problem) for problem in library.problems]
    lesson = lessons.get(request.lesson or progress.current)
    if missing := [key for key in (request.lesson, request.linked) if key and key not in lessons]:
        why = str(unknown("lesson", missing[0], lessons))
        problems.append(("This link could not be used:", why))
    if request.lesson and not lesson:
        request = PanelRequest()  # What they did was meant for another lesson.
    lesson = lesson or lessons.get(progress.current) or next(iter(lessons.values()))
    if request.forget:
        progress, lesson = Progress(), next(iter(lessons.values()))
    if request.opened:
        progress.current = lesson.key

    is_coded = has_editor and lesson.extra == "code"
    given = progress.of(lesson)
    _record(request, lesson, given, is_coded)
    keys, may_try = list(lessons), bool(lesson.predict.option(given.get("prediction")))
    following = keys[keys.index(lesson.key) + 1 :][:1]
    text = LessonText(lesson, given, is_coded)
    return {
        "progress": progress.to_text(),
        "lesson": lesson.key,
        "menu": [
            {"key": key, "title": f"{n}. {each.title}", "passed": progress.has_passed(each)}
            for n, (key, each) in enumerate(lessons.items(), 1)
        ],
        "report": progress.report(lessons.values()),
        "before": text.before_controls(problems),
        "after": text.after_controls(request.met, following),
        "starter": text.starter if may_try else None,
        "preset": preset_for(lesson, may_try),
        "tabs": tabs_for(lesson) if may_try else [],  # An extra would give the answer away.
    }


def _record(request: PanelRequest, lesson: Lesson, given: dict[str, Any], is_coded: bool) -> None:
    predict, ending = lesson.predict, lesson.ending
    if predict.option(request.prediction) and not predict.option(given.get("prediction")):
        given["prediction"] = request.prediction
    if not predict.option(given.get("prediction")):
        return
    if is_coded and request.passing_code:
        given |= {"explained": True, "passed": True, "code": request.passing_code}
    if request.explain:
        given["explained"] = True
    if is_coded or not given.get("explained"):
        return
    if isinstance(ending, Question) and (option := ending.option(request.answer)):
        earlier = (text for text in given.get("answers", []) if text != option.text)
        given["answers"] = [*earlier, option.text]
        given["passed"] = given.get("passed") or option.right
    if isinstance(ending, Challenge) and request.met == [True] * len(ending.needs):
        given["passed"] = True
