"""Every-visit, constant-α Monte Carlo control (Sutton and Barto, sections 5.4 and 6.1)."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.algorithms.algorithm import Algorithm, Detail, moves
from qviz.algorithms.rule import Transition, Update, counters, step_size
from qviz.mdp import Floats, Ints
from qviz.settings import Settings


class Episode(NamedTuple):
    visits: Ints
    updates: Ints  # Visits that have been learned from.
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


def explain(memory: Episode, move: Transition) -> Detail:
    length, ended = move.time + 1, move.done or move.timed_out
    states, actions = memory.states[:length], memory.actions[:length]
    also = np.zeros(memory.visits.shape)
    also[states, actions] = 1 if ended else 0.1
    if not ended:
        return Detail(f"*{moves(length)}* waiting for the end", sources=[], also=also)

    # If the first move was made again later, its value has already changed in this step.
    repeats = np.count_nonzero((states == states[0]) & (actions == actions[0])) - 1
    updates = "update" if repeats == 1 else "updates"
    return Detail(
        effect=f"*{moves(length)}* updated, working back to {{entry}}",
        old_label=f"after {repeats:,} {updates} in this step" if repeats else "",
        sources=[],
        entry=(int(states[0]), int(actions[0])),
        also=also,
    )


ALGORITHM = Algorithm(
    name="monte-carlo",
    title="Monte Carlo",
    summary="Guesses nothing: waits for the episode's end, then learns from real returns.",
    order=7,
    update=update,
    remember=remember,
    make_room=make_room,
    on_policy=True,
    explain=explain,
    updates=lambda memory: memory.updates,
    next_symbol="",
    also_label="this episode",
)
