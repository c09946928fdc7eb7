"""A world's values after some sweeps, before they have settled."""

import numpy as np

from qviz.exact.evaluation import model_of
from qviz.exact.policies import fixed_policy
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning import policy_evaluation, value_iteration
from qviz.rl.planning.ranking import rank
from qviz.settings import Range
from qviz.worlds import World

SWEEPS = Range("sweeps", 0, 100_000, whole=True)


def after_sweeps(
    world: World, gamma: float, sweeps: int, policy: str | None
) -> tuple[Floats, Bools]:
    """V and the actions that are greedy on it, by value iteration or by evaluating a policy."""
    model = model_of(world)
    chances = fixed_policy(world, gamma, policy) if policy else None
    values = np.zeros(model.states)
    for _ in range(SWEEPS.check(sweeps)):
        last = values
        _, values, _ = (
            value_iteration.sweep(model, last, gamma)
            if chances is None
            else policy_evaluation.sweep(model, last, gamma, chances)
        )
        if np.array_equal(values, last):
            break
    arrows = rank(model, values, gamma).optimal
    return np.where(world.listed, values, np.nan), arrows
