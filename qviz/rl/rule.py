"""What every learning rule is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Floats, Ints
from qviz.rl.policy import Choice, explore
from qviz.rl.settings import Settings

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
    """The terms of one update, which the page shows without recomputing them."""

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
    """α / N^power, where N counts this update. A move that is only imagined counts as one."""
    if settings.alpha_power == 0:
        return settings.alpha
    fade: float = float(max(count, 1)) ** settings.alpha_power
    return settings.alpha / fade


# Every rule takes (Q, memory, move, settings, rng), even one that needs no memory or randomness.
Updater = Callable[[Any, Any, Transition, Settings, Generator], Update]
Chooser = Callable[[Any, Any, int, float, Settings, Generator], Choice]


@dataclass(frozen=True, kw_only=True)
class Method:
    """What qviz needs to know of a learning rule, or of a planner."""

    chooses_ahead: bool = False  # Picks its next action before it updates.
    on_policy: bool = False  # Learns the value of what it does, exploring included.
    remember: Callable[[Any], Any] = lambda Q: Visits(counters(Q))  # Makes the initial memory.
    # From Q and the memory: each state's value, and a table whose highest entries are the arrows.
    values: Callable[[Floats, Any], Floats] = lambda Q, memory: Q.max(axis=1)
    arrows: Callable[[Floats, Any], Floats] = lambda Q, memory: Q
    # How often each entry was updated, not counting planning or traces.
    update_counts: Callable[[Any], Ints] = lambda memory: memory.visits
    # About how many plain updates the next step costs.
    cost: Callable[[Settings, Any], int] = lambda settings, memory: 1


@dataclass(frozen=True)
class Rule(Method):
    """A way of learning, as the loop runs it."""

    update: Updater
    choose: Chooser = explore
    # Enlarges a memory that grows with the episode, since compiled code cannot.
    make_room: Callable[[Any, int], Any] = lambda memory, episode_length: memory
    # Called when the agent is put somewhere else in mid-episode, because the world has changed.
    interrupt: Callable[[Any], None] = lambda memory: None
