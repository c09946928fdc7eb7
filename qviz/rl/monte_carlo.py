"""Every-visit, constant-α Monte Carlo control (Sutton and Barto, sections 5.4 and 6.1)."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Floats, Ints
from qviz.rl.rule import Rule, Transition, Update, counters, step_size
from qviz.rl.settings import Settings


class Episode(NamedTuple):
    visits: Ints
    updates: Ints  # How often each entry has been updated.
    # This episode so far.
    states: Ints
    actions: Ints
    rewards: Floats


def remember(Q: Floats) -> Episode:
    none = np.zeros(0, dtype=np.int64)
    return Episode(counters(Q), counters(Q), none, none, np.zeros(0))


def make_room(memory: Episode, episode_length: int) -> Episode:
    if episode_length <= len(memory.states):
        return memory
    columns = "states", "actions", "rewards"
    return memory._replace(
        **{c: np.resize(getattr(memory, c), 2 * episode_length) for c in columns}
    )


def update(
    Q: Floats, memory: Episode, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Wait for the episode's end, then nudge each move toward the return after it."""
    memory.states[move.time] = move.state
    memory.actions[move.time] = move.action
    memory.rewards[move.time] = move.reward
    old = new = Q[move.state, move.action]
    if not (move.done or move.timed_out):
        return Update(old, nan, nan, nan, nan, new)

    G = 0.0
    for time in range(move.time, -1, -1):
        state, action = memory.states[time], memory.actions[time]
        memory.updates[state, action] += 1
        alpha = step_size(memory.updates[state, action], settings)

        G = memory.rewards[time] + settings.gamma * G
        old = Q[state, action]
        error = G - old
        new = Q[state, action] = old + alpha * error
    return Update(old, nan, G, error, alpha, new)  # That of the episode's first move.


RULE = Rule(
    update,
    remember=remember,
    make_room=make_room,
    on_policy=True,
    update_counts=lambda memory: memory.updates,
)
