"""A lesson and its questions."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

from qviz.lessons.facts import Fact
from qviz.lessons.needs import Need
from qviz.run import Recipe


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    points: float = 1
    tries: int = 1  # Each wrong answer costs the points divided by this.
    feedback: str = ""  # Shown once it is answered rightly.


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str
    right: bool


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    options: tuple[Option, ...]

    def option(self, text: str) -> Option | None:
        return next((option for option in self.options if option.text == text), None)


@dataclass(frozen=True)
class FactOfRun:
    """A fact of the lesson's run, left to itself until a step or until an episode is finished."""

    fact: Fact
    step: int = 0
    episode: int = 0


@dataclass(frozen=True, kw_only=True)
class Number(Question):
    answer: float | FactOfRun
    within: float

    @property
    def is_of_the_run(self) -> bool:
        return isinstance(self.answer, FactOfRun)


@dataclass(frozen=True, kw_only=True)
class Challenge(Question):
    needs: tuple[Need, ...]
    possible: bool | None = None  # None if the author has not said.


@dataclass(frozen=True)
class Lesson:
    key: str  # Progress is stored under it.
    title: str
    recipe: Recipe
    versus: Recipe | None  # A second learner.
    algorithms: tuple[str, ...]  # The student's choices. The first is the default.
    controls: tuple[str, ...]
    buttons: tuple[str, ...]
    show: tuple[str, ...]
    view: str  # If it is empty, the Lab's usual one.
    chart: str
    relearn: int  # If it is not 0, a slider relearns the run to this episode.
    extra: str
    intro: str
    predict: Choice | None
    try_it: str
    why: str
    questions: tuple[Question, ...]
    folder: Path | None = None  # Where its pictures are.

    @property
    def is_personal(self) -> bool:
        """Whether an answer is a fact of the student's own run, whose seed is their name's."""
        is_asked = any(isinstance(q, Number) and q.is_of_the_run for q in self.questions)
        return is_asked and not self.recipe.find_algorithm().plans

    def needs_a_name(self, question: Question) -> bool:
        """Whether the student's own seed can decide if an attempt is right."""
        is_of_the_run = isinstance(question, Number) and question.is_of_the_run
        return (is_of_the_run or isinstance(question, Challenge)) and self.is_personal

    @property
    def may_be_impossible(self) -> bool:
        """Every challenge then offers that answer, or the offer would give it away."""
        return any(isinstance(q, Challenge) and q.possible is not None for q in self.questions)

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    def for_student(self, name: str) -> "Lesson":
        """With the student's own seed, if a question is about their own run."""
        if not (name and self.is_personal):
            return self
        versus = self.versus and _seeded(self.versus, name)
        return replace(self, recipe=_seeded(self.recipe, name), versus=versus)

    def texts(self) -> Iterator[str]:
        """All of its Markdown."""
        yield from (self.intro, self.try_it, self.why)
        for question in filter(None, (self.predict, *self.questions)):
            yield from (question.text, question.feedback)
            for option in question.options if isinstance(question, Choice) else ():
                yield from (option.text, option.feedback)


def plain_name(name: str) -> str:
    """The same for every way of typing a name that differs only in case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _seeded(recipe: Recipe, name: str) -> Recipe:
    """Never change how the seed is made: handed-in answers depend on it."""
    seed = crc32(plain_name(name).encode())
    return replace(recipe, settings=recipe.settings._replace(seed=seed))
