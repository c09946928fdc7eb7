"""The Lessons page, for every host: what a student does goes in, and what to show comes out.

It keeps nothing. The browser sends the student's progress each time, and stores what comes back.
"""

from dataclasses import dataclass
from typing import Any

from qviz.errors import InputError, unknown
from qviz.figures.canvas import Json
from qviz.lessons.board import preset_for, tabs_for
from qviz.lessons.hand_in import hand_in
from qviz.lessons.lesson import Challenge, Choice, Lesson, Number, Question
from qviz.lessons.needs import Finding
from qviz.lessons.numbers import is_near, read_number
from qviz.lessons.progress import Answered, Attempt, Progress, read_name, read_progress
from qviz.lessons.runs import read_run, written_run
from qviz.lessons.standing import Standing
from qviz.lessons.text import BOARD_CHANGED, HAND_IN, LINK, NAME, LessonText
from qviz.typed_json import as_plain

NAME_FIRST = "Type your name first."


@dataclass(frozen=True)
class PanelRequest:
    """The student has opened a lesson, or done one thing in it."""

    progress: str = ""  # As it is stored.
    lesson: str = ""  # If it is empty, the one that they last opened.
    linked: str = ""  # The one that they asked for, which may not exist.
    opened: bool = False
    forget: bool = False
    name: str | None = None
    prediction: str = ""
    explain: bool = False
    passing_code: str = ""
    hand_in: bool = False

    question: int = 0  # The number of the one that they have checked, with one of the rest.
    answer: str = ""
    impossible: bool = False
    run: dict[str, Any] | None = None  # The run on screen, and what its Lab found.
    found: tuple[Finding, ...] = ()
    problem: str = ""  # Why its Lab could not judge it.


def answer_panel(
    lessons: dict[str, Lesson], request: PanelRequest, has_editor: bool = False
) -> Json:
    """The answer is a Panel, as in qviz/player/lesson/lessons.js."""
    if not lessons:
        raise InputError("There are no lessons here yet.")
    progress, first = read_progress(request.progress), next(iter(lessons))
    notices: dict[str | int, str] = {}  # By the part of the page, or the question, that each is in.
    if missing := [key for key in (request.lesson, request.linked) if key and key not in lessons]:
        notices[LINK] = str(unknown("lesson", missing[0], lessons))
    if request.lesson and request.lesson not in lessons:
        request = PanelRequest()  # What they did was meant for another lesson.
    if request.forget:
        progress = Progress()
    key = next(key for key in (request.lesson, progress.current, first) if key in lessons)
    if request.opened:
        progress.current = key

    def standing_in(key: str) -> Standing:
        return Standing(lessons[key], progress.of(key), progress.name, has_editor)

    try:
        progress.name = progress.name if request.name is None else read_name(request.name)
    except InputError as error:
        notices[NAME] = str(error)
    try:
        _record(request, standing_in(key))
    except InputError as error:
        notices[request.question] = str(error)
    if request.question:
        progress.make_room()

    download = None
    if request.hand_in and progress.name:
        handed = hand_in(progress, lessons, key)
        download = {"name": handed.file_name, "text": handed.to_text()}
        notices[HAND_IN] = _saved(handed.file_name, [lessons[k].title for k in handed.lessons])
    elif request.hand_in:
        notices[HAND_IN] = NAME_FIRST

    keys, standing = list(lessons), standing_in(key)
    text, lesson = LessonText(standing, notices), standing.lesson
    return {
        "progress": progress.to_text(),
        "lesson": key,
        "name": progress.name,
        "menu": [
            {"key": key, "title": f"{n}. {each.title}", "passed": standing_in(key).is_done}
            for n, (key, each) in enumerate(lessons.items(), 1)
        ],
        "before": text.before_controls(),
        "after": text.after_controls(keys[keys.index(key) + 1 :][:1]),
        "needs": _needs_by_question(lesson),
        "download": download,
        "starter": text.starter if standing.may_try else None,
        "preset": preset_for(lesson, standing.may_try),
        "tabs": tabs_for(lesson) if standing.may_try else [],  # An extra gives the answer away.
    }


def _needs_by_question(lesson: Lesson) -> Json:
    """The board's run comes with these questions' attempts. For a number, it must be unchanged."""
    return {
        str(number): as_plain(question.needs if isinstance(question, Challenge) else ())
        for number, question in enumerate(lesson.questions, 1)
        if isinstance(question, Challenge) or lesson.needs_a_name(question)
    }


def _saved(file: str, titles: list[str]) -> str:
    held = f"“{titles[0]}”" if len(titles) == 1 else f"{len(titles)} lessons"
    return f"Downloaded {file}, with your answers to {held}. Send it to your teacher."


def _record(request: PanelRequest, standing: Standing) -> None:
    lesson, work = standing.lesson, standing.work
    if not standing.has_predicted:
        if lesson.predict and lesson.predict.option(request.prediction):
            work.prediction = request.prediction
        return
    if standing.is_coded and request.passing_code:
        work.code = request.passing_code
    work.explained |= request.explain or bool(work.code)

    number = request.question
    if not (standing.sees_questions and 0 < number <= len(lesson.questions)):
        return
    if (mark := standing.marks[number - 1]).is_right:
        return
    attempt = _attempt(request, standing, mark.question)
    if not (answered := work.answers_to(lesson.questions)[number - 1]):
        work.questions.append(answered := Answered())
    answered.question, answered.number = mark.question.text, number
    if attempt != mark.last:  # A second press of Check is not a second attempt.
        answered.attempts.append(attempt)


def _attempt(request: PanelRequest, standing: Standing, question: Question) -> Attempt:
    """Raises InputError, at no cost to the student, if it is not an answer at all."""
    lesson = standing.lesson
    seed = lesson.recipe.settings.seed if lesson.needs_a_name(question) else None
    if seed is not None and not standing.name:
        raise InputError(NAME_FIRST)
    if isinstance(question, Choice):
        if not (option := question.option(request.answer)):
            raise InputError("Choose an answer first.")
        return Attempt(option.text, question.options.index(option) + 1, found=_found(option.right))
    run = request.run and written_run(read_run(request.run, lesson), lesson)
    if isinstance(question, Number):
        is_right = is_near(read_number(request.answer), question, lesson.recipe)
        if run and (run["settings"] or run["changes"] or run["algorithm"] != lesson.algorithms[0]):
            raise InputError(BOARD_CHANGED)
        return Attempt(request.answer.strip(), seed=seed, found=_found(is_right))
    if request.impossible and lesson.may_be_impossible:
        return Attempt(impossible=True)
    if not run:
        raise InputError(request.problem or "The check was interrupted. Press Check again.")
    return Attempt(seed=seed, run=run, found=request.found)


def _found(is_right: bool) -> tuple[Finding, ...]:
    return (Finding(met=True),) * is_right
