"""Measures many Q-tables against the exact solution, in pieces that are each soon over."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from qviz.exact import greedy_actions, greedy_value, start_value, try_to_solve
from qviz.exact.evaluation import horizon
from qviz.rl.mdp import Floats
from qviz.worlds import World

EXACT_MEASURES = ("greedy_value", "start_value", "error", "optimal_arrows")
NEED_A_SOLUTION = {"error", "optimal_arrows"}
WORK_PER_PIECE = 400_000_000  # Entries × steps followed: under half a second.

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # Like `map`.


def measuring(
    world: World, q: Floats, gamma: float, found: Mapping[str, Floats], mapper: Mapper = map
) -> Iterator[None]:
    """Fill in each measure in `found`, for a stack of tables. It yields after each piece."""
    if "start_value" in found:
        found["start_value"][:] = start_value(world, q)
    if (wanted := NEED_A_SOLUTION & found.keys()) and (solution := try_to_solve(world, gamma)[0]):
        for name in wanted:
            found[name][:] = getattr(solution, name)(q)
    if "greedy_value" not in found:
        return

    # Evaluating a policy is slow, and a run's arrows are often the same at many samples.
    arrows = greedy_actions(q).reshape(-1, *q.shape[-2:])
    first_with: dict[bytes, int] = {}
    same_as = [first_with.setdefault(each.tobytes(), n) for n, each in enumerate(arrows)]
    distinct = list(first_with.values())
    size = max(WORK_PER_PIECE // (arrows[0].size * horizon(world)), 1)
    pieces = [distinct[first : first + size] for first in range(0, len(distinct), size)]
    values, evaluate = np.empty(len(arrows)), partial(greedy_value, world, gamma=gamma)
    for piece, own in zip(pieces, mapper(evaluate, (arrows[p] for p in pieces)), strict=True):
        values[piece] = own
        yield
    found["greedy_value"][:] = values[same_as].reshape(q.shape[:-2])


def exact_measures(world: World, q: Floats, gamma: float) -> dict[str, Floats]:
    """Every measure of a stack of tables. Those that need a solution are NaN if there is none."""
    found = {name: np.full(q.shape[:-2], np.nan) for name in EXACT_MEASURES}
    for _ in measuring(world, q, gamma, found):
        pass
    return found
