"""Watkins's Q(λ), with replacing traces (Watkins, 1989; Sutton and Barto, section 12.10)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.policy import mark_best
from qviz.rl.rule import Rule, Transition, Update, counters, step_size
from qviz.rl.settings import Settings


class Traces(NamedTuple):
    visits: Ints
    traces: Floats  # Each entry's share of the latest TD error.
    # Few entries have a trace at once. Listing them saves going through the whole table.
    live: Ints  # Their states and actions, in the first `live_count[0]` rows.
    live_count: Ints
    was_best: Bools  # The actions that were greedy when the next one was chosen.


def remember(Q: Floats) -> Traces:
    live, count = np.zeros((Q.size, 2), dtype=np.int64), np.zeros(1, dtype=np.int64)
    return Traces(counters(Q), np.zeros_like(Q), live, count, np.zeros(Q.shape[1], dtype=np.bool_))


def update(
    Q: Floats, memory: Traces, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Q-learning, with the TD error shared back along the greedy moves that led here."""
    # Traces fade. A new episode, or a move that was not greedy, cuts them.
    unbroken = move.time > 0 and memory.was_best[move.action]
    fade(memory, settings.gamma * settings.trace_decay if unbroken else 0.0)
    renew(memory, move.state, move.action)

    old = Q[move.state, move.action]
    best_next = 0.0 if move.done else max(Q[move.next_state])
    target = move.reward + settings.gamma * best_next
    td_error = target - old
    mark_best(Q[move.next_state], memory.was_best)

    for index in range(memory.live_count[0]):
        state, action = memory.live[index, 0], memory.live[index, 1]
        alpha = step_size(memory.visits[state, action], settings)
        Q[state, action] += alpha * td_error * memory.traces[state, action]

    alpha = step_size(memory.visits[move.state, move.action], settings)
    return Update(old, best_next, target, td_error, alpha, Q[move.state, move.action])


def fade(memory: Traces, factor: float) -> None:
    """Multiply every trace by a factor, and take those that reach 0 off the list."""
    kept = 0
    for index in range(memory.live_count[0]):
        state, action = memory.live[index, 0], memory.live[index, 1]
        memory.traces[state, action] *= factor
        if memory.traces[state, action] > 0:
            memory.live[kept, 0], memory.live[kept, 1] = state, action
            kept += 1
    memory.live_count[0] = kept


def renew(memory: Traces, state: int, action: int) -> None:
    """Set one entry's trace to 1."""
    if memory.traces[state, action] == 0:
        index = memory.live_count[0]
        memory.live[index, 0], memory.live[index, 1] = state, action
        memory.live_count[0] += 1
    memory.traces[state, action] = 1.0


RULE = Rule(
    update,
    remember=remember,
    cost=lambda settings, memory: 2 + int(memory.live_count[0]) // 4,
    chooses_ahead=True,
    interrupt=lambda memory: fade(memory, 0.0),
)
