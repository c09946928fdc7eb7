"""`qviz check`: cases that can be worked by hand, and the likely mistake when one fails."""

from collections import Counter
from math import isclose
from numbers import Real
from typing import NamedTuple

import numpy as np

from qviz.agent.code import AgentError, StudentCode
from qviz.algorithms.slips import Working, likely_slip

ROWS = ((1, 3, 0, -1), (4, -2, 8, 0), (-3, -1, -5, -2), (0, 0, 0, 0))  # The last is the spare row.
# What each is about, then state, action, reward, next_state, alpha and gamma.
CASES = (
    ("an ordinary move", 0, 1, 1.0, 1, 0.5, 0.9),
    ("another α and γ", 2, 0, -2.0, 1, 0.25, 0.5),
    ("a next state whose values are all negative", 1, 3, 0.0, 2, 0.1, 1.0),
    ("a move into a wall, which stays put", 1, 0, -1.0, 1, 0.5, 0.5),
    ("an ending, where the next row is zeros", 0, 3, 10.0, 3, 0.2, 0.9),
    ("α = 1", 2, 2, 3.0, 0, 1.0, 0.5),
    ("α = 0", 0, 0, 5.0, 1, 0.0, 0.9),
    ("γ = 0", 1, 2, 2.0, 0, 0.5, 0.0),
)
TRIES = 2000


class Report(NamedTuple):
    passed: bool
    lines: list[str]


def check(code: StudentCode) -> Report:
    try:
        for case in CASES:
            _check_update(code, *case)
        lines = [f"update_q is right in all {len(CASES)} cases."]
        return Report(True, lines + (_check_choices(code) if code.chooses else []))
    except AgentError as failure:
        return Report(False, str(failure).splitlines())


def _check_update(
    code: StudentCode, about: str, state: int, action: int, reward: float, next_state: int,
    alpha: float, gamma: float,
) -> None:  # fmt: skip
    before, Q = np.array(ROWS, dtype=float), np.array(ROWS, dtype=float)
    old, following = ROWS[state][action], ROWS[next_state]
    working = Working(old, alpha, reward, gamma, max(following), following, ROWS[state])
    case = (
        f"update_q fails on {about}:\n  Q[{state}] = {list(ROWS[state])}, "
        f"Q[{next_state}] = {list(following)}\n  {state=}, {action=}, {reward=}, {next_state=}, "
        f"{alpha=}, {gamma=}\n"
    )
    try:
        returned = code.update_q(0, Q, state, action, reward, next_state, alpha, gamma)
    except AgentError as error:
        raise AgentError(f"{case}  {error}") from None

    actual, expected = float(Q[state, action]), working.new
    before[state, action] = actual
    if others := np.argwhere(before != Q).tolist():
        mistake = f"It changed Q[{others[0][0]}][{others[0][1]}]. Only Q[state][action] may change."
    elif isclose(actual, expected, abs_tol=1e-9):
        return
    elif actual == old:
        gives = isinstance(returned, Real | np.ndarray)
        mistake = (
            "It "
            + ("returns a result, but " if gives else "")
            + "never assigns to Q[state][action]."
        )
    else:
        mistake = likely_slip(working, actual, 1e-9)
    raise AgentError(
        f"{case}  expected Q[{state}][{action}] = {old} + {alpha} × ({reward} + {gamma} × "
        f"{max(following)} − {old}) = {expected:g}\n  actual   Q[{state}][{action}] = {actual:g}\n"
        f"Likely mistake: {mistake}"
    )


def _shares(code: StudentCode, row: tuple[int, ...], epsilon: float) -> list[float]:
    Q = np.array([row[::-1], row, [0] * len(row)], dtype=float)
    counts = Counter(code.choose_action(seed, Q, 1, epsilon) for seed in range(TRIES))
    if Q[1].tolist() != list(row):
        raise AgentError("choose_action must not change Q.")
    return [counts[action] / TRIES for action in range(len(row))]


def _check_choices(code: StudentCode) -> list[str]:
    for row, epsilon, mistake in (
        ((1, 5, 2, 0), 0.0, "At ε = 0 it must take the best action. Is the test on ε reversed?"),
        ((-4, -3, -1, -2), 0.0, "The best value can be negative, so do not start looking from 0."),
        ((1, 5, 2, 0), 1.0, "Exploring must pick among all n_actions, the best one included."),
        ((0, 1, 3, 2, 0, 0), 0.3, "It must explore with chance ε, among all n_actions."),
    ):  # fmt: skip
        actual = _shares(code, row, epsilon)
        expected = [epsilon / len(row) + (1 - epsilon) * (value == max(row)) for value in row]
        if not np.allclose(actual, expected, rtol=0, atol=0.04 if epsilon else 0):
            raise AgentError(
                f"choose_action fails with Q[state] = {list(row)}, {epsilon=}:\n"
                f"  expected shares {np.round(expected, 2).tolist()}\n"
                f"  actual   shares {np.round(actual, 2).tolist()}\nLikely mistake: {mistake}"
            )
    tied = _shares(code, (3, 0, 3, 1), 0)
    if tied[1] or tied[3]:
        raise AgentError(
            "choose_action fails with Q[state] = [3, 0, 3, 1]: at ε = 0 it must give 0 or 2."
        )
    note = (
        "Note: it always takes the same one of tied actions. That works, but a new table is all "
        "ties, so breaking them at random finds the goal far sooner."
    )
    return ["choose_action is ε-greedy.", *([note] if max(tied) == 1 else [])]
