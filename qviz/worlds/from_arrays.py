"""A world from the arrays that textbooks and pymdptoolbox use."""

from typing import Any

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import Floats
from qviz.settings import LARGEST_REWARD
from qviz.worlds.fields import clean_text
from qviz.worlds.graph import CHANCE_ROUNDING, Graph, GraphWorld, Transition
from qviz.worlds.reader import UNTITLED
from qviz.worlds.world import World


def world_from_arrays(P: Any, R: Any, start: Any = 0, name: str = UNTITLED) -> World:
    """P is actions × states × states. R is states × actions, one for each state, or shaped like P.

    A row of zeros in P is an action that its state does not offer. `start` is a state, or a chance
    for each. A state that every action stays in, for no reward, ends the episode.
    """
    chances = _numbers("P", P)
    if chances.ndim != 3 or chances.shape[1] != chances.shape[2] or not chances.size:
        raise InputError(f"P must be actions × states × states, not {_shape(chances)}.")
    actions, states, _ = chances.shape
    rewards, totals = _rewards(_numbers("R", R), chances), chances.sum(axis=2)
    is_wrong = ((totals != 0) & (abs(totals - 1) > CHANCE_ROUNDING)) | (chances < 0).any(axis=2)
    for action, state in np.argwhere(is_wrong):
        raise InputError(
            f"P[{action}][{state}] must be chances from 0 to 1 that add up to 1. They add up to "
            f"{totals[action, state]:.7g}, and the least is {chances[action, state].min():.7g}."
        )
    for state in np.flatnonzero(~totals.any(axis=0)):
        raise InputError(f"There is no way on from state {state}: its rows of P are all zeros.")

    is_idle = (chances == 0) | (np.eye(states, dtype=np.bool_) & (rewards == 0))
    ends = is_idle.all(axis=(0, 2))
    transitions = (
        Transition(s, a, chances[a, s, to], to, rewards[a, s, to], ends[to])
        for a, s, to in np.argwhere(chances).tolist()
    )
    labels = (tuple(map(str, range(count))) for count in (states, actions))
    graph = Graph.of(next(labels), next(labels), transitions, _start(start, states))
    return GraphWorld(clean_text("name", name) or UNTITLED, graph)


def _numbers(name: str, given: Any) -> Floats:
    """pymdptoolbox also takes a list of sparse matrices."""
    try:
        if isinstance(given, list | tuple):
            given = [each.toarray() if hasattr(each, "toarray") else each for each in given]
        numbers = np.array(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers, with rows of one length.") from None
    if not np.all(abs(numbers) <= LARGEST_REWARD):
        raise InputError(f"{name} must hold only numbers within ±{LARGEST_REWARD:,}.")
    return numbers


def _rewards(given: Floats, chances: Floats) -> Floats:
    actions, states, _ = chances.shape
    if given.shape not in ((states, actions), (states,), chances.shape):
        raise InputError(f"R must be states × actions, {states} × {actions}, not {_shape(given)}.")
    return np.broadcast_to(given if given.ndim == 3 else given.T[..., None], chances.shape)


def _start(given: Any, states: int) -> Floats:
    start = _numbers("start", given)
    start = start if start.ndim else (np.arange(states) == start) * 1.0
    if start.shape != (states,) or start.min() < 0 or abs(start.sum() - 1) > CHANCE_ROUNDING:
        raise InputError(
            f"start must be a state from 0 to {states - 1}, or {states} chances that add up to 1."
        )
    return start


def _shape(array: Floats) -> str:
    return " × ".join(map(str, array.shape)) or "a single number"
