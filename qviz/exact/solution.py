"""A solved world, and how far a learned table is from it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from qviz.exact.evaluation import UnboundedError, evenly, greedy_actions
from qviz.exact.iteration import improve, optimal_actions, optimal_q
from qviz.exact.model import Model, hops, model_of
from qviz.mdp import Bools, Floats
from qviz.settings import SETTINGS, choose_settings
from qviz.worlds import DEFAULT_WORLD, World, WorldLike, load_world

NO_EXPLORATION = 1e-12  # A smaller ε is lost in the rounding of 1 − ε.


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

    def error(self, q: Floats) -> Any:
        """The largest difference from Q* over the reachable states, for a table or a stack."""
        return np.abs(q - self.q).compress(self.reachable, axis=-2).max(axis=(-2, -1))

    def optimal_arrows(self, q: Floats) -> Any:
        """The mean share of a reachable state's greedy actions that are optimal."""
        return self.optimal_shares(q)[..., self.reachable].mean(axis=-1)

    def optimal_shares(self, q: Floats) -> Floats:
        """That share for each state."""
        shares: Floats = (evenly(greedy_actions(q)) * self.optimal).sum(axis=-1)
        return shares

    def soft_q(self, epsilon: float) -> Floats:
        """The best that Q can be for an agent that will always explore with chance ε.

        At a constant ε, on-policy methods head here and not for Q*.
        """
        return _soft_q(self, SETTINGS["epsilon"].check(epsilon))


@lru_cache(maxsize=64)
def _soft_q(solution: Solution, epsilon: float) -> Floats:
    if epsilon < NO_EXPLORATION:
        return solution.q
    q = improve(solution.world, solution.policy.argmax(axis=1), solution.gamma, epsilon)
    q.flags.writeable = False
    return q


def solve(world: WorldLike = DEFAULT_WORLD, gamma: float | None = None) -> Solution:
    """Solve a world exactly, at the γ it suggests unless one is given.

    Raises UnboundedError if γ is 1 and rewards can add up for ever.
    """
    world = load_world(world)
    given = {} if gamma is None else {"gamma": gamma}
    return _solve(world, choose_settings(world.suggested, given).gamma)


@lru_cache(maxsize=64)
def truth(world: World, gamma: float) -> tuple[Solution | None, str]:
    """The exact solution, or None and the reason why there is none."""
    try:
        return solve(world, gamma), ""
    except UnboundedError as error:
        return None, str(error)


@lru_cache(maxsize=64)
def _solve(world: World, gamma: float) -> Solution:
    model = model_of(world)
    q = optimal_q(world, gamma)
    values = np.where(world.standable, q.max(axis=1), np.nan)
    optimal = optimal_actions(model, q, gamma)
    policy = _heading_for_an_ending(model, optimal) if gamma == 1 else optimal
    for array in (q, values, optimal, policy, model.reachable):
        array.flags.writeable = False
    best = float(start_value(world, q))
    return Solution(world, gamma, q, values, best, optimal, policy, model.reachable)


def start_value(world: World, q: Floats) -> Floats:
    """What a table, or each of a stack, says that the best first move is worth."""
    value: Floats = q.max(axis=-1) @ world.mdp.start
    return value


def _heading_for_an_ending(model: Model, optimal: Bools) -> Bools:
    """With no discount, a free detour ties with the way to the goal. Keep only the way."""
    ends = optimal & model.can_end
    distance = hops(model.chain(evenly(optimal)).T.tocsr(), np.any(ends, axis=1))
    pair, next_state = model.onward.nonzero()
    nearer = np.zeros(optimal.size, dtype=np.bool_)
    nearer[pair[distance[next_state] < distance[pair // model.actions]]] = True
    heading = ends | (optimal & nearer.reshape(optimal.shape))
    return np.where(heading.any(axis=1, keepdims=True), heading, optimal)
