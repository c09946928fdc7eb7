"""Seconds for `qviz grade` to mark a large class, in which no two students' runs are alike.

python -m benchmarks.grading [STUDENTS]

The baseline is the same command on the same files, with their runs left out.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.harness import QVIZ
from qviz.lessons.hand_in import HandIn
from qviz.lessons.lesson import Challenge, Choice, Lesson, Question
from qviz.lessons.library import read_library
from qviz.lessons.needs import judging
from qviz.lessons.progress import Answered, Attempt, Work
from qviz.lessons.runs import read_run
from qviz.settings import SETTINGS

COURSE = Path(__file__).parents[1] / "docs" / "course"
MOST_SECONDS, CHECKS = 60, 3
# The example course, and two built-in lessons with long runs: the steps of each one's runs.
STEPS = {
    **{"teacher/by-hand": 0, "teacher/sweeps": 0, "teacher/bridge": 1700},
    **{"teacher/five-policies": 4400, "teacher/luck": 110, "gamma": 5000, "alpha": 50_000},
}


def attempts(lesson: Lesson, question: Question, random: Random) -> Iterator[Attempt]:
    """Guesses at random, until one is right."""
    for _ in range(CHECKS):
        if isinstance(question, Choice):
            yield Attempt(random.choice(question.options).text)
        elif not isinstance(question, Challenge):
            yield Attempt(f"{random.random():.2f}", seed=lesson.recipe.settings.seed)
        else:
            sliders = ((name, SETTINGS[name].slider) for name in lesson.controls)
            settings = {n: round(random.uniform(s.low, s.high), 2) for n, s in sliders if s}
            run = {"algorithm": lesson.algorithms[0], "settings": settings, "changes": []}
            run["step"] = STEPS[lesson.key]  # type: ignore[assignment]
            *_, found = judging(question.needs, read_run(run, lesson).open()[0])
            yield (attempt := Attempt(run=run, found=tuple(found or ())))
            if attempt.seemed_met:
                return


def hand_in(name: str, lessons: list[Lesson]) -> HandIn:
    random, work = Random(name), {}
    for lesson in (each.for_student(name) for each in lessons):
        questions = enumerate(lesson.questions, 1)
        answered = [Answered(q.text, n, [*attempts(lesson, q, random)]) for n, q in questions]
        work[lesson.key] = Work(questions=answered)
    return HandIn(name, work)


def seconds_to_mark(handed: list[HandIn], keeps: Callable[[Attempt], bool]) -> float:
    with TemporaryDirectory() as folder:
        for each in handed:
            for answered in (one for work in each.lessons.values() for one in work.questions):
                answered.attempts[:] = filter(keeps, answered.attempts)
            Path(folder, each.file_name).write_text(each.to_text())
        started = perf_counter()
        subprocess.run(
            [*QVIZ, "grade", folder, f"--lessons={COURSE}"], check=True, stdout=subprocess.DEVNULL
        )
        return perf_counter() - started


def main(students: int = 400) -> int:
    library = read_library(COURSE)
    lessons = [(library.lessons | library.hidden)[key] for key in STEPS]
    handed = [hand_in(f"Student {number}", lessons) for number in range(students)]
    everything = (q.attempts for h in handed for w in h.lessons.values() for q in w.questions)
    runs = sum(bool(attempt.run) for some in everything for attempt in some)
    whole, baseline = seconds_to_mark(handed, bool), seconds_to_mark(handed, lambda a: not a.run)
    print(
        f"{students} files with {runs:,} runs: {whole:.1f} s. Without the runs: {baseline:.1f} s."
    )
    return int(whole > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
