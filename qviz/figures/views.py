"""What the second board can show for each state and action."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from qviz.figures.moment import Moment, best_actions


class Entries(NamedTuple):
    """A state's numbers, one for each action."""

    values: list[float]
    known: list[bool]  # False draws a dot: untried is not the same as zero.
    best: list[int]


def learned(moment: Moment, state: int) -> Entries:
    tried = [visits > 0 for visits in moment.visits[state].tolist()]
    return Entries(moment.q[state].tolist(), tried, moment.greedy(state))


def visited(moment: Moment, state: int) -> Entries:
    return learned(moment, state)._replace(values=moment.visits[state].tolist(), best=[])


def exact(moment: Moment, state: int) -> Entries:
    actions = moment.q.shape[1]
    if not moment.solution:
        return Entries([0.0] * actions, [False] * actions, [])
    best = best_actions(moment.solution.policy[state].tolist())
    return Entries(moment.solution.q[state].tolist(), [True] * actions, best)


def error(moment: Moment, state: int) -> Entries:
    truth = exact(moment, state)
    if not moment.solution:
        return truth
    gaps = (moment.q[state] - truth.values).tolist()
    return Entries(gaps, truth.known, moment.greedy(state))


@dataclass(frozen=True)
class ValueView:
    title: str
    caption: str
    entries: Callable[[Moment, int], Entries]
    counts: bool = False
    against_truth: bool = False


TABLE = "table"
VALUE_VIEWS: Mapping[str, ValueView] = {
    "q": ValueView("Q-values", "• not tried yet", learned),
    TABLE: ValueView("Q-table", "• not tried yet", learned),
    "visits": ValueView("Visits", "times each move was made", visited, counts=True),
    "exact": ValueView("Exact Q*", "dotted: wrong arrow", exact, against_truth=True),
    "error": ValueView("Error Q − Q*", "dotted: wrong arrow", error, against_truth=True),
}
