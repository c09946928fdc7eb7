"""The fixed policies that can be evaluated."""

from qviz.exact.evaluation import model_of
from qviz.exact.solution import solve, try_to_solve
from qviz.rl.mdp import Floats
from qviz.rl.policy import evenly
from qviz.worlds import World

JUST_BELOW_ONE = 0.99


def fixed_policy(world: World, gamma: float, name: str) -> Floats:
    """The chance of each action in each state. Tied best actions share it equally.

    Where values have no bound at γ = 1, the optimal policy is that for a γ just below.
    """
    if name == "random":
        return model_of(world).random_policy
    return evenly(
        (try_to_solve(world, gamma)[0] or solve(world, min(gamma, JUST_BELOW_ONE))).policy
    )
