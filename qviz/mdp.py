"""A Markov decision process as a table of outcomes. Learning and solving read the same table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class MDP(NamedTuple):
    """What can happen. All but `start` are indexed [state, action, outcome]."""

    probability: Floats
    next_state: Ints
    reward: Floats
    done: Bools
    start: Floats  # The chance that an episode begins in each state.


def draw(chances: Floats, rng: np.random.Generator) -> int:
    """An index, drawn with the given chances."""
    left = rng.random()
    drawn = 0
    for index in range(len(chances)):
        if chances[index] > 0:
            drawn = index  # If rounding leaves a sliver over, the last possible index takes it.
            left -= chances[index]
            if left < 0:
                break
    return drawn
