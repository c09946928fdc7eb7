"""Tries choose_action many times, and compares how often it takes each action with ε-greedy.

A mistake is named only if it reproduces the student's action frequencies in every case.
"""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

import numpy as np

from qviz.agent.errors import AgentError, WrongResultError
from qviz.agent.functions import ChooseAction
from qviz.rl.mdp import Floats

TRIES, TRIES_IF_GREEDY = 2000, 100
STANDARD_ERRORS = 5  # Correct code strays this far by chance about once in a million.


class Case(NamedTuple):
    row: tuple[float, ...]
    epsilon: float

    def __str__(self) -> str:
        return f"Q[state] = {list(self.row)}, epsilon={self.epsilon}"

    @property
    def tries(self) -> int:
        return TRIES if self.epsilon else TRIES_IF_GREEDY


CASES = (
    Case((1, 5, 2, 0), 0.0),
    Case((-4, -3, -1, -2), 0.0),
    Case((0.25, -1, 0.5, 0.75), 0.0),
    Case((7, 3, 0, 4), 0.0),
    Case((1, 5, 2, 0), 1.0),
    Case((2, 1, 3, 0), 0.3),
)
TIED = Case((3, 0, 3, 1), 0.0)
SIX_ACTIONS = Case((0, 1, 2, 0, 0, 3), 0.3)


def check_choices(choose: ChooseAction) -> str:
    """Return a success message, or raise AgentError describing the first failed case."""
    shares = {case: _shares(choose, case) for case in CASES}
    for case, actual in shares.items():
        if not _fits(case, actual, _right(case)):
            raise WrongResultError(_failure(case, actual) + _likely_mistake(shares))

    tied = _shares(choose, TIED)
    if tied[1] or tied[3]:
        raise WrongResultError(f"choose_action fails with {TIED}: it must give 0 or 2.")
    lines = ["choose_action is ε-greedy."]
    if tied.max() == 1:
        lines.append(
            "Note: it always takes the same one of tied actions. That works, but a new table is "
            "all ties, so breaking them at random finds the goal far sooner."
        )
    try:
        _check_six_actions(choose)
    except AgentError:
        if choose.binding.requires("n_actions"):
            raise
        lines.append("Note: it is right for four actions, but not for six, which Taxi has.")
    return "\n".join(lines)


def _check_six_actions(choose: ChooseAction) -> None:
    actual = _shares(choose, SIX_ACTIONS)
    if not _fits(SIX_ACTIONS, actual, _right(SIX_ACTIONS)):
        raise WrongResultError(
            f"{_failure(SIX_ACTIONS, actual)}\n"
            "It is right for four actions, but must choose among all n_actions."
        )


def _shares(choose: ChooseAction, case: Case) -> Floats:
    rows = [case.row[::-1], case.row, [0] * len(case.row)]
    Q = np.array(rows, dtype=float)
    try:
        actions = [choose(seed, Q, 1, case.epsilon) for seed in range(case.tries)]
        if not np.array_equal(Q, rows):
            raise AgentError("It must not change Q.")
    except AgentError as error:
        raise AgentError(f"choose_action fails with {case}:\n{indent(str(error), '  ')}") from None
    return np.bincount(actions, minlength=len(case.row)) / case.tries


def _fits(case: Case, actual: Floats, expected: Floats) -> bool:
    luck = STANDARD_ERRORS * np.sqrt(np.abs(expected * (1 - expected)) / case.tries)
    return bool(np.all(np.abs(actual - expected) <= luck + 1e-9))


def _failure(case: Case, actual: Floats) -> str:
    return (
        f"choose_action fails with {case}:\n"
        f"  expected shares {_right(case).round(2).tolist()}\n"
        f"  actual   shares {actual.round(2).tolist()}"
    )


def _mixture(case: Case, chance: float, greedy: int, never_explored: Sequence[int] = ()) -> Floats:
    """Action probabilities when exploring with this chance, and otherwise taking `greedy`."""
    explored = np.ones(len(case.row))
    explored[list(never_explored)] = 0
    shares: Floats = chance * explored / explored.sum()
    shares[greedy] += 1 - chance
    return shares


def _right(case: Case) -> Floats:
    return _mixture(case, case.epsilon, int(np.argmax(case.row)))


def _mistakes(case: Case) -> Iterator[tuple[Floats, str]]:
    row, epsilon = case
    best, worst = row.index(max(row)), row.index(min(row))
    for chance, why in (
        (1 - epsilon, "The test on ε is reversed. ε is the chance of exploring."),
        (0, "It never explores."),
        (1, "It chooses at random, whatever ε and the values are."),
    ):
        yield _mixture(case, chance, best), why
    for greedy, why in (
        (worst, "It takes the lowest value, not the highest."),
        (best if max(row) > 0 else 0, "The best value can be negative, so do not start from 0."),
    ):
        yield _mixture(case, epsilon, greedy), why
    for left_out, which in ((best, "best"), (0, "first"), (-1, "last")):
        why = f"Exploring leaves out the {which} action, and must pick among them all."
        yield _mixture(case, epsilon, best, [left_out]), why


def _likely_mistake(shares: dict[Case, Floats]) -> str:
    fitting = [
        {why for expected, why in _mistakes(case) if _fits(case, actual, expected)}
        for case, actual in shares.items()
    ]
    if everywhere := set.intersection(*fitting):
        return f"\nLikely mistake: {min(everywhere)}"
    return "\nWith chance ε it must take any action, and otherwise one with the highest value."
