"""Whether a world's goal can be reached, and how surely."""

from typing import NamedTuple

import numpy as np

from qviz.exact.evaluation import horizon
from qviz.exact.model import hops, model_of
from qviz.worlds import World


class Outlook(NamedTuple):
    goals: int
    fewest_steps: float  # To a goal, with the best of luck. Infinite if there is no way.
    best_chance: float  # Of reaching one in time, for a policy that cares about nothing else.


def outlook(world: World, max_steps: int) -> Outlook:
    grid, mdp, model = world.grid, world.mdp, model_of(world)
    goals = np.array([grid.is_goal(state) for state in range(model.states)])
    arrives = (mdp.probability * (mdp.done & goals[mdp.next_state])).sum(axis=2)
    distances = hops(model.chain(np.ones_like(arrives)), mdp.start > 0)
    fewest = distances[arrives.any(axis=1)].min(initial=np.inf) + 1

    chances = np.zeros(model.states)
    for _ in range(min(max_steps, horizon(world))):
        chances, before = (arrives + model.expected_next(chances)).max(axis=1), chances
        if np.allclose(chances, before, rtol=1e-9, atol=0):
            break
    return Outlook(int(goals.sum()), float(fewest), float(mdp.start @ chances))
