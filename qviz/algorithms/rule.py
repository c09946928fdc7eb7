"""What every learning rule is given, and what it gives back."""

from typing import NamedTuple, Protocol

import numpy as np

from qviz.mdp import Floats, Ints
from qviz.settings import Settings

NO_ACTION = -1


class Transition(NamedTuple):
    """One move."""

    state: int
    action: int
    reward: float
    next_state: int
    done: bool  # A true ending, never a time limit.
    timed_out: bool = False
    next_action: int = NO_ACTION  # Chosen already, if the algorithm chooses ahead.
    epsilon: float = 0.0
    time: int = 0  # How many moves came before it in its episode.


class Update(NamedTuple):
    """The working of one update, which the page shows as it is."""

    old: float
    next_value: float
    target: float
    td_error: float
    alpha: float
    new: float


class Memory(Protocol):
    """What an agent keeps besides its Q-table: a named tuple of arrays, with at least this one."""

    @property
    def visits(self) -> Ints:
        """How often each action was taken in each state. The loop counts them."""


class Visits(NamedTuple):
    """All the memory that the simplest rules need."""

    visits: Ints


def counters(Q: Floats) -> Ints:
    """A count of zero for each entry."""
    return np.zeros(Q.shape, dtype=np.int64)


def step_size(count: int, settings: Settings) -> float:
    """α / N^power, where N counts this update."""
    if settings.alpha_power == 0:
        return settings.alpha
    fade: float = float(count) ** settings.alpha_power
    return settings.alpha / fade
