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
    was_best: Bools  # The actions that were greedy when the next one was chosen.


def remember(Q: Floats) -> Traces:
    return Traces(counters(Q), np.zeros_like(Q), np.zeros(Q.shape[1], dtype=np.bool_))


def update(
    Q: Floats, memory: Traces, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Q-learning, with the TD error shared back along the greedy moves that led here."""
    # Traces fade. A new episode, or a move that was not greedy, cuts them.
    traces = memory.traces
    unbroken = move.time > 0 and memory.was_best[move.action]
    traces *= settings.gamma * settings.trace_decay if unbroken else 0.0
    traces[move.state, move.action] = 1.0

    old = Q[move.state, move.action]
    best_next = 0.0 if move.done else Q[move.next_state].max()
    target = move.reward + settings.gamma * best_next
    td_error = target - old
    mark_best(Q[move.next_state], memory.was_best)

    for (state, action), trace in np.ndenumerate(traces):
        if trace > 0:
            alpha = step_size(int(memory.visits[state, action]), settings)
            Q[state, action] += alpha * td_error * trace

    alpha = step_size(memory.visits[move.state, move.action], settings)
    return Update(old, best_next, target, td_error, alpha, Q[move.state, move.action])


RULE = Rule(
    update, remember=remember, cost=lambda settings, entries: 1 + entries // 40, chooses_ahead=True
)
