"""Iterative policy evaluation (Sutton and Barto, section 4.1)."""

import numpy as np

from qviz.rl.mdp import Floats
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.planner import Planner, Sweep


def sweep(model: KnownModel, V: Floats, gamma: float, policy: Floats) -> Sweep:
    """Each state is worth the mean of its actions, weighted by how often the policy takes them."""
    Q = model.backup(V, gamma)
    return Sweep(Q, mean_under(policy, Q))


def mean_under(policy: Floats, Q: Floats) -> Floats:
    taken = np.where(policy > 0, Q, 0)  # An action that is not offered holds −∞.
    mean: Floats = (policy * taken).sum(axis=-1)
    return mean


PLANNER = Planner(
    sweep=lambda model, memory, settings: sweep(
        model, memory.last_values, settings.gamma, memory.policy
    )
)
