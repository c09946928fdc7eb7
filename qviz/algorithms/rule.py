"""What every learning rule is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.mdp import Floats, Ints
from qviz.settings import Settings


class Transition(NamedTuple):
    """One move. `done` means a true ending, never a time limit."""

    state: int
    action: int
    reward: float
    next_state: int
    done: bool


class Update(NamedTuple):
    """The working of one update, which the page shows as it is."""

    old: float
    next_value: float
    target: float
    td_error: float
    alpha: float
    new: float


class Memory(NamedTuple):
    """What an agent keeps besides its Q-table."""

    visits: Ints  # How often each action was taken in each state.


def blank_memory(Q: Floats) -> Memory:
    return Memory(visits=np.zeros(Q.shape, dtype=np.int64))


def step_size(memory: Memory, state: int, action: int, settings: Settings) -> float:
    """α / N^power, where N counts this update."""
    if settings.alpha_power == 0:
        return settings.alpha
    fade: float = float(memory.visits[state, action]) ** settings.alpha_power
    return settings.alpha / fade


Rule = Callable[[Floats, Memory, Transition, Settings, Generator], Update]


@dataclass(frozen=True)
class Algorithm:
    """A rule, with its name in flags and links and its title on the page."""

    name: str
    title: str
    update: Rule
