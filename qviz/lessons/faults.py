"""What is wrong with a lesson that does open. Only its author is told."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import isfinite

from qviz.algorithms import find_algorithm
from qviz.errors import InputError
from qviz.lessons.lesson import Challenge, FactOfRun, Lesson, Number
from qviz.lessons.library import Library
from qviz.lessons.markdown import local_pictures
from qviz.lessons.numbers import longest_run, run_for
from qviz.lessons.pictures import read_picture
from qviz.run import Run
from qviz.settings import SETTINGS

NAMES_TRIED = 20


def faults_in_library(library: Library) -> list[str]:
    lessons = (each for key, each in library.lessons.items() if key in library.files)
    return [f"{library.files[each.key].name}: {said}" for each in lessons for said in faults(each)]


def faults(lesson: Lesson) -> Iterator[str]:
    yield from _unused_controls(lesson)
    for source in pictures_of(lesson):
        try:
            read_picture(lesson.folder, source)
        except InputError as error:
            yield str(error)
    yield from _in_questions(lesson)


@lru_cache(maxsize=256)
def _in_questions(lesson: Lesson) -> list[str]:
    """It trains some runs, and every click in a lesson asks for it."""
    found = []
    for number, question in enumerate(lesson.questions, 1):
        if isinstance(question, Challenge):
            found += [f"Question {number}: {said}" for said in _of_a_challenge(lesson, question)]
        elif isinstance(question, Number):
            found += [f"Question {number}: {said}" for said in _of_a_number(lesson, question)]
    return found


@lru_cache(maxsize=256)
def pictures_of(lesson: Lesson) -> list[str]:
    return list(dict.fromkeys(each for text in lesson.texts() for each in local_pictures(text)))


def _unused_controls(lesson: Lesson) -> Iterator[str]:
    names = [*lesson.algorithms, *([lesson.versus.algorithm] if lesson.versus else [])]
    algorithms, settings = [*map(find_algorithm, names)], lesson.recipe.settings._asdict()
    for name in lesson.controls:
        hidden = f"The control {name} will not show"
        if not any(algorithm.uses(name) for algorithm in algorithms):
            yield f"{hidden}: it means nothing to {' or '.join(a.title for a in algorithms)}."
        elif not lesson.recipe.world.uses(name):
            yield f"{hidden}: a graph has no such setting."
        for other, words in SETTINGS[name].needs.items():
            if (
                other not in lesson.controls
                and SETTINGS[other].written(settings[other]) not in words
            ):
                yield f"{hidden}: it needs {other} to be {' or '.join(words)}."
    if lesson.is_personal and (lesson.relearn or "seed" in lesson.controls):
        yield "A question is about the student's own run, which relearn or a seed control replaces."


def _of_a_challenge(lesson: Lesson, challenge: Challenge) -> Iterator[str]:
    if not all(find_algorithm(name).tabular for name in lesson.algorithms):
        yield "A network's numbers differ between computers, so marks may differ from the page's."
        return
    run = Run.from_recipe(lesson.recipe)
    run.advance(run.algorithm.step_limit, lesson.relearn)
    with suppress(InputError):  # It is too long to repeat, but a student may train for less.
        if all(need.is_met(run) for need in challenge.needs):
            yield "The board meets this challenge before the student has done anything."


def _of_a_number(lesson: Lesson, question: Number) -> Iterator[str]:
    if not isinstance(asked := question.answer, FactOfRun):
        return
    tried = range(NAMES_TRIED if lesson.needs_a_name(question) else 1)
    runs = [run_for(lesson.for_student(f"student {n}").recipe, asked) for n in tried]
    answers = [asked.fact.of(run) for run in runs]
    if any(run.finished_episodes < asked.episode for run in runs):
        most = longest_run(lesson.recipe)
        yield f"Episode {asked.episode:,} can end after step {most:,}, which is the limit."
    elif not all(map(isfinite, answers)):
        yield f"There is not always a {asked.fact.name} at that point of the run."
    elif len(answers) > 1:
        most = max(sum(abs(other - a) <= question.within for other in answers) for a in answers)
        if most > len(answers) / 2:
            yield f"One answer was right for {most} of {len(answers)} names, so it can be copied."
