"""Which actions are the best, counting as tied those that differ only by rounding."""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning.model import KnownModel

TIED = 1e-11  # Exact values closer than this, relative to their size, are the same value.


class Ranking(NamedTuple):
    """What each action of each state is worth, and which are the best."""

    q: Floats  # Infinite where there is no bound, or the action is not offered.
    optimal: Bools  # Those that tie for the highest q.
    # The optimal actions that really earn q. At γ = 1, staying put can tie for the highest q and
    # yet never collect it.
    policy: Bools


def best_actions(model: KnownModel, q: Floats, values: Floats, gamma: float) -> Bools:
    """Each state's highest entries of q, which is the backup of `values`."""
    return highest(q, size=np.abs(model.reward) + gamma * model.expected_next(np.abs(values)))


def rank(model: KnownModel, values: Floats, gamma: float) -> Ranking:
    q = model.backup(values, gamma)
    best = best_actions(model, q, values, gamma)
    return Ranking(q, best, best)


def highest(scores: Floats, size: Floats, among: Bools | bool = True) -> Bools:
    """Rounding error grows with the `size` of the terms that were summed, even if they cancel."""
    slack = TIED * size / 2
    to_beat = np.where(among, scores - slack, -np.inf).max(axis=1, keepdims=True)
    marked: Bools = among & (scores + slack >= to_beat)
    return marked
