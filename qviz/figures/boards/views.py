"""What the second board can show for each state and action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.figures.colours import CountScale, ValueScale
from qviz.figures.moment import Moment, best_actions
from qviz.figures.numbers import without_rounding_error
from qviz.rl.mdp import Floats, Ints
from qviz.saved.options import view_name


class Entries(NamedTuple):
    """A state's numbers, one for each action."""

    values: list[float]  # NaN where there is no value, or no such action.
    known: list[bool]  # False draws a dot: untried is not the same as zero.
    best: list[int]


class Outlines(NamedTuple):
    """What the latest step did in the table on show."""

    updated: tuple[int, int] | None = None
    sources: Sequence[int] = ()  # The next state's actions that the target used.


def _update(moment: Moment) -> Outlines:
    return Outlines(moment.updated, moment.sources)


def _move(moment: Moment) -> Outlines:
    return Outlines((moment.last.state, moment.last.action) if moment.last else None)


def _update_in(title: str, moment: Moment) -> Outlines:
    return Outlines(
        moment.updated if title == moment.detail.updated_table else None,
        moment.sources if title == moment.detail.source_table else (),
    )


def _no_outlines(moment: Moment) -> Outlines:
    return Outlines()


@dataclass(frozen=True)
class ValueView:
    title: str
    caption: str  # {initial} stands for the value that every entry starts with.
    numbers: Callable[[Moment], Floats | Ints]
    best: Callable[[Moment, int], list[int]] | None = None  # If not simply the highest numbers.
    scale: ValueScale | CountScale | None = None  # None uses the Q-values' colour scale.
    learned: bool = True  # Whether an entry means nothing until its move is tried.
    against_truth: bool = False  # Whether wrong arrows are marked.
    needs_solution: bool = False
    is_difference: bool = False
    summary: Callable[[list[float]], float] = max  # The one number that stands for a cell.
    outlines: Callable[[Moment], Outlines] = _update
    outlines_also: bool = True  # Whether the other entries that shared in a step are outlined.
    by_state: bool = False  # Whether all of a state's entries are one and the same number.

    def shading(self, of_values: ValueScale) -> ValueScale | CountScale:
        """The scale that it is coloured on, given that of the world's values."""
        return self.scale or (of_values.for_errors if self.is_difference else of_values)

    def summarised(self, entries: Entries) -> float:
        values = list(filterfalse(isnan, entries.values))
        return self.summary(values) if values else nan

    @property
    def is_learned(self) -> bool:
        """Whether steps change it."""
        return self.outlines is not _no_outlines

    @property
    def counts(self) -> bool:
        return isinstance(self.scale, CountScale)

    def entries(self, moment: Moment, state: int) -> Entries:
        values = self.numbers(moment)[state].tolist()
        known = moment.known[state].tolist() if self.learned else [True] * len(values)
        if len(offered := moment.run.world.choices[state]) < len(values):
            values = [value if action in offered else nan for action, value in enumerate(values)]
        best = self.best(moment, state) if self.best else best_actions(values, offered)
        return Entries(values, known, [action for action in best if not isnan(values[action])])


def _none_best(moment: Moment, state: int) -> list[int]:
    return []


def _optimal(moment: Moment, state: int) -> list[int]:
    solution, offered = moment.truth, moment.run.world.choices[state]
    return best_actions(solution.policy[state].tolist(), offered) if solution else []


def _errors(moment: Moment) -> Floats:
    errors: Floats = without_rounding_error(moment.q - moment.exact_q, moment.exact_q)
    return errors


WORLD, TABLE = "world", "table"  # Two learners have a board each, which may be the world.
UNTRIED_CAPTION = "• not tried yet"
Q_VALUES = ValueView("Q-values", UNTRIED_CAPTION + ", so {initial}", lambda moment: moment.q)
_EXACT = ValueView(
    "Exact Q*", "✖ and dots: wrong arrow",
    lambda moment: moment.exact_q,
    best=_optimal, learned=False, against_truth=True, needs_solution=True,
    outlines=_no_outlines, outlines_also=False,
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
        outlines=_move,
        outlines_also=False,
    ),
    "exact": _EXACT,
    "error": replace(
        _EXACT,
        title="Error Q − Q*",
        numbers=_errors,
        is_difference=True,
        best=Moment.greedy,
        summary=lambda errors: max(errors, key=abs),
        outlines=_update,
        outlines_also=True,
    ),
}
_SOFT = ValueView(
    "Best ε-soft Q", "where ε-greedy heads", lambda moment: moment.soft_q,
    learned=False, needs_solution=True, outlines=_no_outlines, outlines_also=False,
)  # fmt: skip


_CHANCES = ValueView(
    "Chances", "of being chosen", lambda moment: moment.chances,
    scale=ValueScale(1, signs=(1,)), learned=False, outlines=_move, outlines_also=False,
)  # fmt: skip
_STATE_VALUES = ValueView(
    "State values V", "• not visited yet, so {initial}",
    lambda moment: np.broadcast_to(moment.values[:, None], moment.q.shape), by_state=True,
)  # fmt: skip


def views_for(algorithm: Algorithm) -> dict[str, ValueView]:
    """By name, with the default first."""
    views = _USUAL | ({"soft": _SOFT} if algorithm.rule.on_policy else {})
    views |= {"chances": _CHANCES} if algorithm.uses("explore") else {}
    if algorithm.captions.q_label:
        views |= {
            name: replace(
                views[name], caption=algorithm.captions.q_label, learned=algorithm.tabular
            )
            for name in ("q", TABLE)
        }
    if algorithm.evaluates:
        views |= _of_a_policy(views, "Q" if algorithm.has_action_values else "V")
    if not algorithm.has_action_values:
        del views["q"]
        views = {"v": _STATE_VALUES} | views | {TABLE: replace(_STATE_VALUES, title="Table of V")}
    if algorithm.plans:
        del views["visits"]
        views["v"] = replace(_STATE_VALUES, caption="• not backed up yet, so 0")
    return views | {
        view_name(title): _own_view(algorithm, title) for title in algorithm.captions.tables
    }


def _of_a_policy(views: dict[str, ValueView], symbol: str) -> dict[str, ValueView]:
    """The exact values of the policy that is being evaluated take the place of the best."""
    titles = {"exact": f"True {symbol}", "error": f"Error in {symbol}"}
    return {
        name: replace(
            views[name], title=title, caption="for this policy", best=_none_best,
            against_truth=False, by_state=symbol == "V",
        )
        for name, title in titles.items()
    }  # fmt: skip


def chosen_view(algorithm: Algorithm, wanted: str) -> tuple[str, ValueView]:
    """The view with this name, or the default view if the algorithm has no such view."""
    views = views_for(algorithm)
    name = wanted if wanted in views else next(iter(views))
    return name, views[name]


def _own_view(algorithm: Algorithm, title: str) -> ValueView:
    view = replace(Q_VALUES, title=title, numbers=lambda moment: moment.run.table(title))
    own = algorithm.captions.tables[title]
    if own.kind == "values":
        return replace(view, outlines=partial(_update_in, title))
    view = replace(view, caption=own.caption or UNTRIED_CAPTION, best=_none_best, outlines=_move)
    if own.kind == "errors":
        return replace(view, is_difference=True)
    is_count = own.kind == "counts"
    return replace(view, scale=CountScale() if is_count else _CHANCES.scale, learned=not is_count)
