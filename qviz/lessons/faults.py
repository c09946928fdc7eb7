"""What is wrong with a lesson that does open. Only its author is told."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf, isfinite

from qviz.algorithms import find_algorithm
from qviz.errors import InputError, quoted
from qviz.lessons.facts import Fact
from qviz.lessons.lesson import Challenge, FactOfRun, Lesson, Number
from qviz.lessons.library import Library
from qviz.lessons.markdown import local_pictures, unread_pictures
from qviz.lessons.needs import Need, longest_repeated
from qviz.lessons.numbers import longest_run, run_for
from qviz.lessons.pictures import read_picture
from qviz.lessons.runs import reach_of
from qviz.run import Run
from qviz.settings import SETTINGS

NAMES_TRIED = 20
MOVING = {"step", "episode", "play", "jump", "steer", "predict"}
CANNOT_MOVE = "It is about the run, but no button moves that."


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
    yield from _in_the_file(lesson)


@lru_cache(maxsize=256)
def _in_the_file(lesson: Lesson) -> list[str]:
    """It trains some runs, and every click in a lesson asks for it."""
    found = [*_in_its_words(lesson)]
    for number, question in enumerate(lesson.questions, 1):
        if isinstance(question, Challenge):
            found += [f"Question {number}: {said}" for said in _of_a_challenge(lesson, question)]
        elif isinstance(question, Number):
            found += [f"Question {number}: {said}" for said in _of_a_number(lesson, question)]
    return found


@lru_cache(maxsize=256)
def pictures_of(lesson: Lesson) -> list[str]:
    return list(dict.fromkeys(each for text in lesson.texts() for each in local_pictures(text)))


def _in_its_words(lesson: Lesson) -> Iterator[str]:
    for text in lesson.texts():
        for name in unread_pictures(text):
            yield f"The picture {quoted(name)} will show as text. Put its name between < and >."
        is_toml = text not in (lesson.intro, lesson.try_it, lesson.why)
        if is_toml and re.search(r"[\b\f\r]|\S\t[a-z]|\$[^$]* \t[a-z]", text):
            yield f"TOML has eaten a backslash in {quoted(text)}. Put LaTeX in 'single quotes'."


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
    if not (lesson.relearn or MOVING & set(lesson.buttons)):
        yield CANNOT_MOVE
    for need in challenge.needs if challenge.possible is not False else ():
        if why := _why_never(lesson, need):
            yield f"Nobody can meet {quoted(need.says)}: {why}."
    if not all(find_algorithm(name).tabular for name in lesson.algorithms):
        yield "A network's numbers differ between computers, so marks may differ from the page's."
        return
    run = Run.from_recipe(lesson.recipe).branch()
    run.advance(run.algorithm.step_limit, lesson.relearn)
    with suppress(InputError):  # That it is too long to repeat is told below.
        if all(need.is_met(run) for need in challenge.needs):
            yield "The board meets this challenge before the student has done anything."
    asked = (need.at_least for need in challenge.needs if need.fact == Fact("episodes"))
    if seeds := max(need.seeds for need in challenge.needs):
        run.advance(run.algorithm.step_limit, int(min(max([0, *asked]), run.algorithm.step_limit)))
        if run.steps > (most := longest_repeated(run, seeds)):
            yield f"For {seeds:,} seeds a run can have {most:,} steps, and this one needs more."


def _why_never(lesson: Lesson, need: Need) -> str:
    if {*need.avoids} & {*need.passes} or (need.ends_at and {*need.ends_at} <= {*need.avoids}):
        return "it must reach a cell that it avoids"
    name = need.fact.name if need.fact else ""
    low, high = (0.0, 1.0) if name == "optimal_arrows" else (-inf, inf)
    if name in SETTINGS:
        if not any(find_algorithm(each).uses(name) for each in lesson.algorithms):
            return f"its algorithm has no {name}"
        low, high = reach_of(name, lesson)
        low = 0 if name == "epsilon" else low  # It may decay.
    if need.at_least <= high and low <= need.at_most:
        return ""
    return f"{name} has no control" if low == high else f"{name} goes only from {low:g} to {high:g}"


def _of_a_number(lesson: Lesson, question: Number) -> Iterator[str]:
    asked = question.answer
    if not isinstance(asked, FactOfRun):
        yield from _too_exact([asked], question)
        return
    is_own = lesson.needs_a_name(question)
    if is_own and not (MOVING - {"steer"}) & set(lesson.buttons):
        yield CANNOT_MOVE
    if asked.fact.name == "falls" and not lesson.versus:
        yield "The board counts falls only when it has two learners."
    names = (f"student {n}" for n in range(NAMES_TRIED if is_own else 1))
    runs = [run_for(lesson.for_student(name).recipe, asked) for name in names]
    answers = [asked.fact.of(run) for run in runs]
    most = max(sum(abs(other - a) <= question.within for other in answers) for a in answers)
    if any(run.finished_episodes < asked.episode for run in runs):
        last = longest_run(lesson.recipe)
        yield f"Episode {asked.episode:,} can end after step {last:,}, which is the limit."
    elif not all(map(isfinite, answers)):
        yield f"There is not always a {asked.fact.name} at that point of the run."
    elif is_own and most > len(answers) / 2:
        yield f"One answer was right for {most} of {len(answers)} names, so it can be copied."
    else:
        yield from _too_exact(answers, question)


def _too_exact(answers: list[float], question: Number) -> Iterator[str]:
    if not question.within and any(abs(round(each, 4) - each) > 1e-12 for each in answers):
        yield "Its answer has over four decimals, and must be exact. Give it a within."
