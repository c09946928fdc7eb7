"""Marks a folder of hand-ins afresh: from the answers, and by replaying the runs."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from qviz.errors import InputError, quoted
from qviz.lessons.hand_in import LARGEST_HAND_IN, read_hand_in
from qviz.lessons.lesson import Challenge, Lesson, plain_name
from qviz.lessons.marks import CHANGED, Mark, as_the_page_found, marks_for
from qviz.lessons.needs import MOST_UPDATES
from qviz.lessons.progress import Attempt, Work
from qviz.lessons.runs import read_run, work_of
from qviz.run import Run
from qviz.text_files import read_bytes
from qviz.worlds.fields import clean_text

MOST_UPDATES_A_FILE = 200_000_000  # About ten seconds.
LEAST_WORK_A_RUN = 200_000  # Making and judging even the shortest takes as long as this many.
MOST_LESSONS_A_FILE, MOST_RUNS_TOLD = 200, 5
UNKNOWN_LESSON = (
    "Unknown lesson: it is from another course, or its file was renamed, or --lessons was left out."
)


@dataclass
class Row:
    """One lesson of one file, or a file that could not be read."""

    file: str
    name: str = ""
    lesson: str = ""
    problems: list[str] = field(default_factory=list)
    marks: list[Mark] | None = None  # None if it was not marked.
    work: Work = field(default_factory=Work)


def hand_ins_in(folder: Path) -> list[Path]:
    """A course's web site may put each student's file in a folder. Hidden files are left out."""
    found = []
    for within, folders, files in os.walk(folder):
        folders[:] = (name for name in folders if not name.startswith("."))
        found += [Path(within, name) for name in files if not name.startswith(".")]
    return sorted(found)


def grade(files: Iterable[Path], folder: Path, lessons: Mapping[str, Lesson]) -> list[Row]:
    verdicts: dict[object, bool] = {}  # Many students hand in the very same run.
    rows = [row for file in files for row in _rows_of(file, folder, lessons, verdicts)]
    by_student = defaultdict(list)
    for row in (row for row in rows if row.marks is not None):
        by_student[plain_name(row.name), row.lesson].append(row)
    for same in by_student.values():
        _note_duplicates(same)
    return rows


def _rows_of(
    file: Path, folder: Path, lessons: Mapping[str, Lesson], verdicts: dict[object, bool]
) -> Iterator[Row]:
    called = _as_text(file.relative_to(folder).as_posix())
    try:
        if not file.is_file():
            raise InputError("This is not an ordinary file.")
        handed = read_hand_in(read_bytes(file, LARGEST_HAND_IN))
        if not handed.name or not 0 < len(handed.lessons) <= MOST_LESSONS_A_FILE:
            raise InputError("This hand-in is damaged: it needs a name, and some lessons.")
    except InputError as error:
        yield Row(called, problems=[str(error)])
        return
    replays = Replays(verdicts)
    for key, work in handed.lessons.items():
        row = Row(called, handed.name, _as_text(key), work=work)
        if key in lessons:
            _mark(row, lessons[key].for_student(handed.name), replays)
        else:
            row.problems.append(UNKNOWN_LESSON)
        yield row


def _as_text(name: str) -> str:
    return clean_text("name", name[:300], 300)


class Replays:
    """Judges one file's runs, up to a limit on their work."""

    def __init__(self, verdicts: dict[object, bool]) -> None:
        self._verdicts, self._updates_left = verdicts, MOST_UPDATES_A_FILE

    def meets(self, lesson: Lesson, challenge: Challenge, attempt: Attempt) -> bool:
        assert attempt.run
        self._spend(LEAST_WORK_A_RUN)
        run = read_run(attempt.run, lesson)
        work = work_of(run)
        self._spend(work + sum(min(work * need.seeds, MOST_UPDATES) for need in challenge.needs))
        key = lesson.recipe, challenge.needs, json.dumps(attempt.run)
        if key not in self._verdicts:
            replayed = Run.from_recipe(run.recipe).branch().seek(run.step)
            needs = sorted(challenge.needs, key=lambda need: need.seeds)
            self._verdicts[key] = all(need.is_met(replayed) for need in needs)
        return self._verdicts[key]

    def _spend(self, updates: int) -> None:
        if updates > self._updates_left:
            raise InputError("The file has too many runs, or too long, to replay them all.")
        self._updates_left -= updates


def _mark(row: Row, lesson: Lesson, replays: Replays) -> None:
    """Of the runs that the page refused, only a question's last is given another chance."""
    problems: dict[str, None] = {}
    runs = ([a for a in answered.attempts if a.run] for answered in row.work.questions)
    last_runs = {id(some[-1]) for some in runs if some}

    def meets(challenge: Challenge, attempt: Attempt) -> bool:
        if not (attempt.seemed_met or id(attempt) in last_runs):
            return False
        about = f"Question {lesson.questions.index(challenge) + 1}"
        try:
            if replays.meets(lesson, challenge, attempt):
                return True
            if as_the_page_found(challenge, attempt):
                problems[f"{about}: A run that the page accepted fails on replay."] = None
        except InputError as error:
            problems[f"{about}: A run was not counted. {error}"] = None
        return False

    matched = sum(each is not None for each in row.work.answers_to(lesson.questions))
    if row.work.questions and not matched:
        row.problems.append("Its questions are not this lesson's. Is it from another course?")
        return
    row.marks = marks_for(lesson, row.work, meets)
    row.problems = [*list(problems)[:MOST_RUNS_TOLD], *_doubts(row.work, row.marks)]
    if strays := len(row.work.questions) - matched:
        row.problems.append(f"The lesson no longer has {strays} of the questions that it answers.")


def _doubts(work: Work, marks: list[Mark]) -> Iterator[str]:
    for number, mark in enumerate(marks, 1):
        if mark.set_aside == CHANGED or (mark.set_aside and not mark.is_right):
            yield f"Question {number}: An answer was given {mark.set_aside}."
        elif work.passed and isinstance(mark.question, Challenge) and not mark.is_right:
            yield f"Question {number}: An older qviz called it done, but kept no run to replay."
    if work.code:
        yield "It also holds code, which is never run or marked here."


def _note_duplicates(rows: list[Row]) -> None:
    """Of one student's files for a lesson, one that another includes is not marked."""
    kept: list[Row] = []
    for row in sorted(rows, key=lambda row: (-_attempts_in(row.work), len(row.file))):
        if fuller := next((each for each in kept if _includes(each.work, row.work)), None):
            more = "the same answers" + " and more" * (
                _attempts_in(fuller.work) > _attempts_in(row.work)
            )
            row.marks, row.problems = None, [f"Duplicate: {quoted(fuller.file, 100)} has {more}."]
        else:
            kept.append(row)
    for row in kept if len(kept) > 1 else ():
        other = next(each.file for each in kept if each is not row)
        row.problems.insert(0, f"Duplicate name: {quoted(other, 100)} has other answers.")


def _attempts_in(work: Work) -> int:
    return sum(len(each.attempts) for each in work.questions)


def _includes(later: Work, earlier: Work) -> bool:
    return all(
        any(
            (each.question == other.question or each.number == other.number)
            and other.attempts[: len(each.attempts)] == each.attempts
            for other in later.questions
        )
        for each in earlier.questions
    )
