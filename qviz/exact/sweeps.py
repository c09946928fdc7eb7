"""A world's values after some sweeps, before they have settled."""

import numpy as np

from qviz.exact.evaluation import model_of
from qviz.exact.policies import fixed_policy
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning import policy_evaluation, value_iteration
from qviz.rl.planning.ranking import best_actions
from qviz.settings import Range
from qviz.worlds import World

SWEEPS = Range("sweeps", 0, 100_000, whole=True)


def after_sweeps(
    world: World, gamma: float, sweeps: int, policy: str | None
) -> tuple[Floats, Bools]:
    """V and the greedy actions, by value iteration or, given a policy, by evaluating that."""
    model = model_of(world)
    chances = fixed_policy(world, gamma, policy) if policy else None
    values = last = np.zeros(model.states)
    q = None
    for _ in range(SWEEPS.check(sweeps)):
        last = values
        q, values, _ = (
            value_iteration.sweep(model, last, gamma)
            if chances is None
            else policy_evaluation.sweep(model, last, gamma, chances)
        )
        if np.array_equal(values, last):
            break
    arrows = model.offered if q is None else best_actions(model, q, last, gamma)
    return np.where(world.listed, values, np.nan), arrows
