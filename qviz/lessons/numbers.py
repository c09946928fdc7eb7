"""Number questions: what a student has typed, and what is right."""

import re
import unicodedata
from functools import lru_cache
from math import isfinite

from qviz.errors import InputError, quoted
from qviz.lessons.lesson import FactOfRun, Number
from qviz.run import Recipe, Run
from qviz.run.timeline import NO_LIMIT

MOST_UPDATES = 50_000  # A browser makes them in two seconds. Never lower this.
LONGEST_ANSWER = 40
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# Thousands, with any decimals after another sign than theirs.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ,.'])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


def read_number(typed: str) -> float:
    """As people write one: 0.73, .73, 0,73, −2, 1 200 or 3/4."""
    spaced = re.sub(r"(?=[¼-¾⅐-⅞²³¹⁰-⁹])", " ", typed)  # Or 1½ would become 11/2, and 10² 102.
    text = unicodedata.normalize("NFKC", spaced).strip().replace("⁄", "/")
    text = re.sub(r"^[-−–] ?", "-", text)
    above, slash, below = (part.strip() for part in text.partition("/"))
    if len(text) <= LONGEST_ANSWER:
        top, bottom = _decimal(above), _decimal(below) if slash else 1
        if top is not None and bottom and isfinite(top / bottom):
            return top / bottom
    instead = f", not {quoted(typed)}" if text else ""
    raise InputError(f"Type a number such as 0.25{instead}.")


def _decimal(text: str) -> float | None:
    if _EITHER.fullmatch(text):
        one, other = text.replace(",", "."), text.replace(",", "")
        raise InputError(f"{text} could be {one} or {other}. Write one of those.")
    if not _PLAIN.fullmatch(text):
        if not (grouped := _GROUPED.fullmatch(text)):
            return None
        text = text.replace(grouped[1], "")
    return float(text.replace(",", "."))


def is_near(number: float, question: Number, recipe: Recipe) -> bool:
    answer = question.answer
    right = fact_of(recipe, answer) if isinstance(answer, FactOfRun) else answer
    # The allowance is for binary fractions, in which 0.74 − 0.73 is over 0.01.
    return abs(number - right) <= question.within + 1e-12 * min(max(abs(right), 1), 1e9)


def longest_run(recipe: Recipe) -> int:
    """The most steps of a run that an answer can be about."""
    return MOST_UPDATES // Run.from_recipe(recipe).updates_a_step


@lru_cache(maxsize=4096)
def fact_of(recipe: Recipe, asked: FactOfRun) -> float:
    return asked.fact.of(run_for(recipe, asked))


def run_for(recipe: Recipe, asked: FactOfRun) -> Run:
    run = Run.from_recipe(recipe).branch()
    run.advance(asked.step or longest_run(recipe), asked.episode or NO_LIMIT)
    return run
