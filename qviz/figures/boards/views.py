"""What the second board can show for each state and action."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.figures.colours import CountScale, ValueScale
from qviz.figures.moment import Moment, best_actions
from qviz.figures.numbers import without_dust
from qviz.mdp import Floats, Ints


class Entries(NamedTuple):
    """A state's numbers, one for each action."""

    values: list[float]
    known: list[bool]  # False draws a dot: untried is not the same as zero.
    best: list[int]


@dataclass(frozen=True)
class ValueView:
    title: str
    caption: str
    numbers: Callable[[Moment], Floats | Ints | None]  # None where values are unbounded.
    best: Callable[[Moment, int], list[int]] | None = None  # If not simply the highest numbers.
    scale: ValueScale | CountScale | None = None  # If not that of the values.
    learned: bool = True  # Whether an entry means nothing until its move is tried.
    against_truth: bool = False
    summary: Callable[[list[float]], float] = max  # One number for a cell, in a large world.

    @property
    def counts(self) -> bool:
        return isinstance(self.scale, CountScale)

    def table(self, moment: Moment) -> Floats | Ints:
        numbers = self.numbers(moment)
        return np.zeros_like(moment.q) if numbers is None else numbers

    def entries(self, moment: Moment, state: int) -> Entries:
        numbers, actions = self.numbers(moment), moment.q.shape[1]
        if numbers is None:
            return Entries([0.0] * actions, [False] * actions, [])
        values = numbers[state].tolist()
        known = [visits > 0 or not self.learned for visits in moment.visits[state].tolist()]
        return Entries(
            values, known, self.best(moment, state) if self.best else best_actions(values)
        )


def _none_best(moment: Moment, state: int) -> list[int]:
    return []


def _optimal(moment: Moment, state: int) -> list[int]:
    return best_actions(moment.solution.policy[state].tolist()) if moment.solution else []


def _errors(moment: Moment) -> Floats | None:
    exact = moment.solution
    return without_dust(moment.q - exact.q, exact.q) if exact else None


TABLE = "table"
Q_VALUES = ValueView("Q-values", "• not tried yet", lambda moment: moment.q)
_EXACT = ValueView(
    "Exact Q*", "dotted: wrong arrow",
    lambda moment: moment.solution.q if moment.solution else None,
    best=_optimal, learned=False, against_truth=True,
)  # fmt: skip
_USUAL = {
    "q": Q_VALUES,
    TABLE: replace(Q_VALUES, title="Q-table"),
    "visits": ValueView(
        "Visits",
        "times each move was made",
        lambda moment: moment.visits,
        _none_best,
        CountScale(),
        summary=sum,
    ),
    "exact": _EXACT,
    "error": replace(
        _EXACT,
        title="Error Q − Q*",
        numbers=_errors,
        best=Moment.greedy,
        summary=lambda errors: max(errors, key=abs),
    ),
}
_SOFT = ValueView(
    "Best ε-soft Q", "where Q heads at this ε", lambda moment: moment.soft_q, learned=False
)


def views_for(algorithm: Algorithm) -> dict[str, ValueView]:
    """By name, with the default first."""
    views = _USUAL | ({"soft": _SOFT} if algorithm.on_policy else {})
    if algorithm.q_label:
        views |= {
            name: replace(views[name], caption=algorithm.q_label, learned=algorithm.tabular)
            for name in ("q", TABLE)
        }
    return views | {title: _own_view(algorithm, title) for title in algorithm.tables}


def chosen_view(algorithm: Algorithm, wanted: str) -> tuple[str, ValueView]:
    """The view with this name or, if the algorithm has none, the default."""
    views = views_for(algorithm)
    name = wanted if wanted in views else next(iter(views))
    return name, views[name]


def _own_view(algorithm: Algorithm, title: str) -> ValueView:
    view = replace(Q_VALUES, title=title, numbers=lambda moment: moment.run.table(title))
    if algorithm.tables[title].shares:
        return replace(view, best=_none_best, scale=ValueScale(1, signed=False))
    return view
