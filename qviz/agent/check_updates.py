"""Tries update_q on cases that can be worked by hand.

Many mistakes give the same number in some case, so one is named only if it gives the student's
number in every case.
"""

from collections.abc import Iterator, Sequence
from math import isclose
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from qviz.agent.errors import AgentError, WrongResultError
from qviz.agent.functions import UpdateArguments, UpdateQ
from qviz.mistakes import UNKNOWN, WRONG_NEXT, Working, mistakes
from qviz.rl.mdp import Floats

# The Q-table for every case. Its last row, of zeros, is the next state after a terminal move.
ROWS = ((1, 3, 0, -1), (4, -2, 8, 0), (-3, -1, -5, -2), (0.5, 0.25, -0.75, 1.5), (0, 0, 0, 0))
CASES = {
    "an ordinary move": UpdateArguments(0, 1, 1.0, 1, alpha=0.5, gamma=0.9),
    "another α and γ": UpdateArguments(2, 0, -2.0, 1, alpha=0.25, gamma=0.5),
    "a next state whose values are all negative": UpdateArguments(
        1, 3, 0.0, 2, alpha=0.1, gamma=1.0
    ),
    "a move into a wall, which stays put": UpdateArguments(1, 0, -1.0, 1, alpha=0.5, gamma=0.5),
    "an ending, where the next row is zeros": UpdateArguments(0, 3, 10.0, 4, 0.2, 0.9, done=True),
    "α = 1": UpdateArguments(2, 2, 3.0, 0, alpha=1.0, gamma=0.5),
    "α = 0": UpdateArguments(0, 0, 5.0, 1, alpha=0.0, gamma=0.9),
    "γ = 0": UpdateArguments(1, 2, 2.0, 0, alpha=0.5, gamma=0.0),
    "a value that must fall": UpdateArguments(1, 2, -0.04, 3, alpha=0.35, gamma=0.95),
    "a time limit, which is not an ending": UpdateArguments(
        3, 1, -1.0, 0, 0.3, 0.8, truncated=True
    ),
}


class Attempt(NamedTuple):
    about: str
    move: UpdateArguments
    Q: Floats  # After the student's update.
    returned: Any

    @property
    def right(self) -> Working:
        state, action, reward, next_state, alpha, gamma = self.move[:6]
        own, following = ROWS[state], ROWS[next_state]
        return Working(own[action], alpha, reward, gamma, max(following), following, own)

    @property
    def others_changed(self) -> list[list[int]]:
        changed = np.argwhere(np.not_equal(self.Q, ROWS)).tolist()
        return [entry for entry in changed if entry != [self.move.state, self.move.action]]

    @property
    def actual(self) -> float:
        return float(self.Q[self.move.state, self.move.action])

    def gave(self, value: float) -> bool:
        return isclose(self.actual, value, abs_tol=1e-9)


def check_updates(update_q: UpdateQ) -> str:
    """Return a success message, or raise AgentError describing the first failed case."""
    attempts = [_attempt(update_q, about, move) for about, move in CASES.items()]
    for attempt in attempts:
        if attempt.others_changed or not attempt.gave(attempt.right.new):
            case = _describe(update_q, attempt.about, attempt.move)
            raise WrongResultError(f"{case}\n{_working(attempt)}\n{_advice(attempt, attempts)}")
    return f"update_q is right in all {len(CASES)} cases."


def _attempt(update_q: UpdateQ, about: str, move: UpdateArguments) -> Attempt:
    Q = np.array(ROWS, dtype=float)
    try:
        return Attempt(about, move, Q, update_q(0, Q, move))
    except AgentError as error:
        case = _describe(update_q, about, move)
        raise AgentError(f"{case}\n{indent(str(error), '  ')}") from None


def _describe(update_q: UpdateQ, about: str, move: UpdateArguments) -> str:
    rows = (f"Q[{s}] = {list(ROWS[s])}" for s in dict.fromkeys((move.state, move.next_state)))
    arguments = move._asdict()
    given = (
        f"{name}={arguments[got]}"
        for name, got in update_q.binding.gets.items()
        if got in arguments
    )
    return f"update_q fails on {about}:\n  {', '.join(rows)}\n  {', '.join(given)}"


def _working(attempt: Attempt) -> str:
    entry, right = f"Q[{attempt.move.state}][{attempt.move.action}]", attempt.right
    old, alpha, reward, gamma, best = right[:5]
    return (
        f"  expected {entry} = {old} + {alpha} × ({reward} + {gamma} × {best} − {old}) "
        f"= {right.new:.12g}\n  actual   {entry} = {attempt.actual:.12g}"
    )


def _advice(failed: Attempt, attempts: Sequence[Attempt]) -> str:
    if failed.others_changed:
        state, action = failed.others_changed[0]
        return f"It changed Q[{state}][{action}]. Only Q[state][action] may change."
    if all(attempt.gave(attempt.right.old) for attempt in attempts):
        if isinstance(failed.returned, float):
            return "It returns a number, but leaves Q as it was. Assign it to Q[state][action]."
        if isinstance(failed.returned, np.ndarray) and _is_another_table(failed):
            return "It changes a copy of Q. Change the Q that it is given."
        return "It leaves the Q that it was given as it was. Q[state][action] must change."

    fitting = [[why for value, why in _mistakes(each) if each.gave(value)] for each in attempts]
    for why in fitting[0]:
        if all(why in others for others in fitting):
            return f"Likely mistake: {why}" + " Q-learning takes the best." * (why == WRONG_NEXT)
    return f"No one usual mistake explains its results. {UNKNOWN}"


def _is_another_table(attempt: Attempt) -> bool:
    returned = attempt.returned
    return returned.shape == attempt.Q.shape and not np.array_equal(returned, attempt.Q)


def _mistakes(attempt: Attempt) -> Iterator[tuple[float, str]]:
    """Each known mistake's result and explanation: coding mistakes, then arithmetic ones."""
    right, move = attempt.right, attempt.move
    for next_value, why in (
        (max(right.next_value, 0), "The best value can be negative, so do not start from 0."),
        (0 if move.truncated else right.next_value, "A time limit is not an ending."),
    ):
        yield right._replace(next_value=next_value).new, why
    yield from mistakes(right)
