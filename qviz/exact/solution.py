"""A solved world, and how far a learned table is from it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from qviz.exact.evaluation import evenly, greedy_actions
from qviz.exact.iteration import optimal_actions, optimal_q
from qviz.exact.model import Model, hops, model_of
from qviz.mdp import Bools, Floats
from qviz.settings import choose_settings
from qviz.worlds import DEFAULT_WORLD, World, WorldLike, load_world


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact answer for one world and one γ. Its arrays are shared, so they are read-only."""

    world: World
    gamma: float
    q: Floats  # Q*, states × actions; 0 where the agent cannot stand.
    values: Floats  # V*; NaN where the agent cannot stand.
    start_value: float
    optimal: Bools  # Every action that ties for the best Q*.
    policy: Bools  # Those of them to follow; at γ = 1 it leaves out the ones that only dawdle.
    reachable: Bools  # The states that a start can lead to.

    def error(self, q: Floats) -> float:
        """The largest difference between a table and Q*, over the reachable states."""
        return float(np.abs(q - self.q)[self.reachable].max())

    def optimal_arrows(self, q: Floats) -> float:
        """The mean share of a reachable state's greedy actions that are optimal."""
        shares = (evenly(greedy_actions(q)) * self.optimal).sum(axis=1)
        return float(shares[self.reachable].mean())


def solve(world: WorldLike = DEFAULT_WORLD, gamma: float | None = None) -> Solution:
    """Solve a world exactly, at the γ it suggests unless one is given.

    Raises UnboundedError if γ is 1 and rewards can add up for ever.
    """
    world = load_world(world)
    given = {} if gamma is None else {"gamma": gamma}
    return _solve(world, choose_settings(world.suggested, given).gamma)


@lru_cache(maxsize=64)
def _solve(world: World, gamma: float) -> Solution:
    model = model_of(world)
    q = optimal_q(world, gamma)
    values = np.where(world.standable, q.max(axis=1), np.nan)
    optimal = optimal_actions(model, q, gamma)
    policy = _heading_for_an_ending(model, optimal) if gamma == 1 else optimal
    for array in (q, values, optimal, policy, model.reachable):
        array.flags.writeable = False
    start_value = float(model.start @ q.max(axis=1))
    return Solution(world, gamma, q, values, start_value, optimal, policy, model.reachable)


def _heading_for_an_ending(model: Model, optimal: Bools) -> Bools:
    """With no discount, a free detour ties with the way to the goal. Keep only the way."""
    ends = optimal & model.can_end
    distance = hops(model.chain(evenly(optimal)).T.tocsr(), np.any(ends, axis=1))
    pair, next_state = model.onward.nonzero()
    nearer = np.zeros(optimal.size, dtype=np.bool_)
    nearer[pair[distance[next_state] < distance[pair // model.actions]]] = True
    heading = ends | (optimal & nearer.reshape(optimal.shape))
    return np.where(heading.any(axis=1, keepdims=True), heading, optimal)
