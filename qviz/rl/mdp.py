"""A Markov decision process as a table of outcomes. Learning and solving read the same table."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# The Q-value of an action that a state does not offer. No max ever picks it.
NOT_OFFERED = -inf


class MDP(NamedTuple):
    """A world's dynamics. Every array but `start` is indexed [state, action, outcome]."""

    probability: Floats
    next_state: Ints
    reward: Floats
    done: Bools
    falls: Bools  # Into a pit, say. They play no part in learning.
    start: Floats  # The chance that an episode begins in each state.

    @property
    def offered(self) -> Bools:
        """For each state and action, whether it can be taken. One that cannot has no outcomes."""
        offered: Bools = np.any(self.probability > 0, axis=2)
        return offered


def pack_outcomes(outcomes: Sequence[Sequence[Sequence[Sequence[float]]]], start: Floats) -> MDP:
    """Build an MDP from each state and action's (probability, next state, reward, done) list."""
    most = max(len(possible) for row in outcomes for possible in row)
    table = np.zeros((len(outcomes), len(outcomes[0]), most, 4))  # Padding has probability 0.
    for state, row in enumerate(outcomes):
        for action, possible in enumerate(row):
            if possible:
                table[state, action, : len(possible)] = possible
    return MDP(
        probability=table[..., 0].copy(),
        next_state=table[..., 1].astype(np.int64),
        reward=table[..., 2].copy(),
        done=table[..., 3].astype(np.bool_),
        falls=np.zeros(table.shape[:3], dtype=np.bool_),
        start=start,
    )


def draw(chances: Floats, rng: np.random.Generator) -> int:
    """An index, drawn with the given chances."""
    left = rng.random()
    drawn = 0
    for index in range(len(chances)):
        if chances[index] > 0:
            drawn = index  # If the chances sum to just under 1, the last possible index is drawn.
            left -= chances[index]
            if left < 0:
                break
    return drawn
