"""Measures many Q-tables against the exact solution, in pieces that are each soon over."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError
from qviz.exact import Solution, greedy_actions, greedy_value, try_to_solve
from qviz.exact.evaluation import horizon
from qviz.rl.mdp import Floats
from qviz.rl.policy import EPSILON_GREEDY
from qviz.rl.schedules import decayed
from qviz.rl.settings import Settings
from qviz.run import Run
from qviz.worlds import World

EXACT_MEASURES = ("greedy_value", "start_value", "error", "optimal_arrows", "rms_error")
NEED_A_SOLUTION = {"error", "rms_error", "optimal_arrows"}
WORK_PER_PIECE = 400_000_000  # Entries × steps followed: under half a second.

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # Like `map`.


class Snapshots(NamedTuple):
    """Stacks of what runs had learned. For most algorithms, `arrows` is `q` itself."""

    q: Floats
    arrows: Floats
    values: Floats


def heading_for(algorithm: Algorithm, world: World, settings: Settings) -> Solution | None:
    """The values that it converges to. An on-policy learner's allow for an ε that never fades."""
    truth, _ = algorithm.truth(world, settings)
    epsilon, is_greedy = settings.epsilon, settings.explore == EPSILON_GREEDY
    if (
        truth
        and algorithm.rule.on_policy
        and is_greedy
        and decayed(epsilon, 0, settings) == epsilon
    ):
        with suppress(InputError):  # At γ = 1, episodes may be too long for the solver.
            return truth.while_exploring(epsilon)
        return None
    return truth


def measuring(
    algorithm: Algorithm,
    world: World,
    settings: Settings,
    taken: Snapshots,
    found: Mapping[str, Floats],
    mapper: Mapper = map,
) -> Iterator[None]:
    """Fill in each measure in `found`. It yields after each piece."""
    q, gamma = taken.q, settings.gamma
    if "start_value" in found:
        starts = world.mdp.start > 0
        found["start_value"][:] = taken.values[..., starts] @ world.mdp.start[starts]
    if "error" in found and (truth := algorithm.truth(world, settings)[0]):
        found["error"][:] = truth.error(q)
    if "rms_error" in found and (aim := heading_for(algorithm, world, settings)):
        found["rms_error"][:] = aim.rms_error(q)
    if "optimal_arrows" in found and (solution := try_to_solve(world, gamma)[0]):
        found["optimal_arrows"][:] = solution.optimal_arrows(taken.arrows)
    if "greedy_value" not in found:
        return

    # Evaluating a policy is slow, and a run's arrows are often the same at many samples.
    arrows = greedy_actions(taken.arrows).reshape(-1, *q.shape[-2:])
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


def exact_measures(run: Run) -> dict[str, Floats]:
    """Every measure, as a stack of one. Those that need a solution are NaN if there is none."""
    found = {name: np.full(1, np.nan) for name in EXACT_MEASURES}
    taken = Snapshots(run.q[None], run.arrows[None], run.values[None])
    for _ in measuring(run.algorithm, run.world, run.settings, taken, found):
        pass
    return found
