"""Whether a world's goal can be reached, how soon, and with what probability."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qviz.exact.evaluation import expected_total, horizon, model_of, undecided
from qviz.rl.mdp import Bools, Floats
from qviz.worlds import GridWorld, MapWorld, World

ALMOST_ONE = 1 - 1e-9  # A discount that keeps sums finite, and barely changes their value.


class GoalReachability(NamedTuple):
    has_goal: bool
    fewest_steps: float  # To a goal, if every slip is favourable. Infinite if there is no path.
    best_chance: float  # The highest chance that any policy has of a goal within the time limit.


@lru_cache(maxsize=16)
def goal_outcomes(world: World) -> Bools:
    """For each state, action and outcome, whether it ends the episode at a goal.

    Only a grid tells goals from other endings. Elsewhere every ending counts.
    """
    mdp = world.mdp
    endings: Bools = (mdp.probability > 0) & mdp.done
    if isinstance(world, GridWorld):
        endings &= np.array(list(map(world.grid.is_goal, range(len(mdp.start)))))[mdp.next_state]
    return endings


@lru_cache(maxsize=16)
def is_endless(world: World) -> bool:
    """Whether it has no ending at all, and yet some moves pay more than others."""
    mdp = world.mdp
    possible = (mdp.probability > 0) & world.standable[:, None, None]
    if isinstance(world, GridWorld) and has_goal(world):  # Even one that is walled in.
        return False
    rewards = model_of(world).reward[possible.any(axis=2)]
    return not mdp.done[possible].any() and bool(np.ptp(rewards) > 1e-12 * abs(rewards).max())


def seeks_a_goal(world: World) -> bool:
    """Whether a policy that reaches no goal has failed. If not, only its value counts."""
    return isinstance(world, MapWorld) and not is_endless(world)


@lru_cache(maxsize=16)
def arrivals(world: World) -> Floats:
    """The chance that each move ends the episode at a goal."""
    chances: Floats = (world.mdp.probability * goal_outcomes(world)).sum(axis=2)
    return chances


@lru_cache(maxsize=16)
def moves_are_certain(world: World) -> bool:
    """Whether each move always lands on the same state."""
    mdp = world.mdp
    return not np.any((mdp.probability > 0) & (mdp.next_state != mdp.next_state[..., :1]))


def goal_chance(world: World, q: Floats, falls_end: bool = False) -> float:
    """The chance that the greedy policy reaches a goal. It stops where all actions tie."""
    model, arrives = model_of(world), arrivals(world)
    has_no_arrow = undecided(world, q) & ~(np.isclose(arrives, 1) | ~model.offered).all(axis=1)
    policy = np.eye(model.actions)[q.argmax(axis=1)] * ~has_no_arrow[:, None]
    arriving = (policy * arrives).sum(axis=1)
    return float(expected_total(world, policy, arriving, ALMOST_ONE, falls_end))


def fewest_steps(world: World) -> float:
    return float(model_of(world).distances[arrivals(world).any(axis=1)].min(initial=np.inf) + 1)


def goal_reachability(world: World, max_steps: int) -> GoalReachability:
    model, arrives = model_of(world), arrivals(world)
    chances = np.zeros(model.states)
    for _ in range(min(max_steps, horizon(world))):
        chances, before = (arrives + model.expected_next(chances)).max(axis=1), chances
        if np.allclose(chances, before, rtol=1e-9, atol=0):
            break
    return GoalReachability(has_goal(world), fewest_steps(world), float(model.start @ chances))


def has_goal(world: World) -> bool:
    """Whether the world has a goal, even one that cannot be reached."""
    if isinstance(world, GridWorld):
        return any(map(world.grid.is_goal, range(len(world.grid.tiles))))
    return bool(goal_outcomes(world).any())
