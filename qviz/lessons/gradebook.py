"""A class's marks, as columns for a gradebook and as words for its teacher."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from textwrap import shorten

from qviz.lessons.grading import Row
from qviz.lessons.lesson import Lesson
from qviz.lessons.marks import Mark, written_points

MOST_QUESTIONS_LISTED = 8


def columns_of(rows: Sequence[Row]) -> dict[str, list[str]]:
    """A row that was not marked has no score, which is not the same as 0."""
    return {
        "file": [row.file for row in rows],
        "name": [row.name for row in rows],
        "lesson": [row.lesson for row in rows],
        "score": [_total([m.score for m in row.marks or ()]) for row in rows],
        "out_of": [_total([m.question.points for m in row.marks or ()]) for row in rows],
        "problem": [" ".join(row.problems) for row in rows],
    }


def _total(points: list[float]) -> str:
    return written_points(sum(points)) if points else ""


def marks_in_words(rows: Sequence[Row]) -> Iterator[str]:
    for file, name, lesson, score, out_of, problem in zip(*columns_of(rows).values(), strict=True):
        marked = f"{score} of {out_of}" if score else "not marked"
        who = f"{name}, {lesson}" if name else file
        yield f"{who}: {marked}" + (f". {f'({file}) ' * bool(name)}{problem}" if problem else "")


def summary(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> Iterator[str]:
    files, marked = {row.file for row in rows}, {row.file for row in rows if row.marks}
    troubled = sum(bool(row.problems) for row in rows)
    yield f"Marked {len(marked):,} of {len(files):,} file{'s' * (len(files) != 1)}." + (
        f" Rows with a problem to look at: {troubled:,}." * bool(troubled)
    )
    by_question: dict[tuple[str, int], list[Mark]] = defaultdict(list)
    for row in rows:
        for number, mark in enumerate(row.marks or (), 1):
            by_question[row.lesson, number].append(mark)
    tried = {key: [mark for mark in marks if mark.attempts] for key, marks in by_question.items()}
    shares = {key: fmean(map(_is_right_at_once, marks)) for key, marks in tried.items() if marks}
    if untried := [f"{lesson} {number}" for (lesson, number), marks in tried.items() if not marks]:
        yield f"Questions that nobody tried: {shorten(', '.join(untried), 300, placeholder='…')}"
    hardest = sorted(
        (key for key in shares if shares[key] < 1),
        key=lambda key: (shares[key], -len(tried[key])),
    )
    if hardest:
        yield "\nThe hardest questions:"
    elif shares:
        yield "Every question that was tried was answered with no mistake."
    for lesson, number in hardest[:MOST_QUESTIONS_LISTED]:
        marks = by_question[lesson, number]
        words = shorten(marks[0].question.text.replace("**", ""), 70, placeholder="…")
        yield f"\n{lessons[lesson].title}, question {number}: {words}"
        yield f"  {_how_they_did(marks)}"


def _is_right_at_once(mark: Mark) -> bool:
    return mark.is_right and not mark.wrong


def _how_they_did(marks: Sequence[Mark]) -> str:
    at_once, in_all = sum(map(_is_right_at_once, marks)), sum(mark.is_right for mark in marks)
    tried = sum(bool(mark.attempts) for mark in marks)
    others = {
        "later": in_all - at_once,
        "tried and missed": tried - in_all,
        "did not try": len(marks) - tried,
    }
    counts = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    words = f"{at_once:,} of {len(marks):,} right with no wrong answer{counts}."
    for answer, count in Counter(each for mark in marks for each in mark.wrong).most_common(1):
        words += f"\n  Commonest wrong answer ({count:,}): {shorten(answer, 60, placeholder='…')}"
    return words
