"""Whether a world's goal can be reached, and how surely."""

from typing import NamedTuple

import numpy as np

from qviz.exact.evaluation import horizon
from qviz.exact.model import hops, model_of
from qviz.mdp import Floats
from qviz.worlds import World


class Outlook(NamedTuple):
    goals: int
    fewest_steps: float  # To a goal, with the best of luck. Infinite if there is no way.
    best_chance: float  # Of reaching one in time, for a policy that cares about nothing else.


def arrivals(world: World) -> Floats:
    """The chance that each move ends the episode at a goal."""
    mdp = world.mdp
    goals = np.array([world.grid.is_goal(state) for state in range(len(mdp.start))])
    chances: Floats = (mdp.probability * (mdp.done & goals[mdp.next_state])).sum(axis=2)
    return chances


def outlook(world: World, max_steps: int) -> Outlook:
    grid, mdp, model, arrives = world.grid, world.mdp, model_of(world), arrivals(world)
    distances = hops(model.chain(np.ones_like(arrives)), mdp.start > 0)
    fewest = distances[arrives.any(axis=1)].min(initial=np.inf) + 1

    chances = np.zeros(model.states)
    for _ in range(min(max_steps, horizon(world))):
        chances, before = (arrives + model.expected_next(chances)).max(axis=1), chances
        if np.allclose(chances, before, rtol=1e-9, atol=0):
            break
    goals = sum(map(grid.is_goal, range(model.states)))
    return Outlook(goals, float(fewest), float(mdp.start @ chances))
