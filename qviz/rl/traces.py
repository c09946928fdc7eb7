"""Replacing eligibility traces, which Q(λ) and SARSA(λ) share (Singh and Sutton, 1996)."""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.rule import counters, step_size
from qviz.rl.settings import Settings


class Traces(NamedTuple):
    visits: Ints
    traces: Floats  # Each entry's share of the latest TD error.
    # Few entries have a trace at once. Listing them saves going through the whole table.
    live: Ints  # Their states and actions, in the first `live_count[0]` rows.
    live_count: Ints
    was_best: Bools  # For Q(λ): the actions that were greedy when the next one was chosen.


def remember(Q: Floats) -> Traces:
    live, count = np.zeros((Q.size, 2), dtype=np.int64), np.zeros(1, dtype=np.int64)
    return Traces(counters(Q), np.zeros_like(Q), live, count, np.zeros(Q.shape[1], dtype=np.bool_))


def fade(memory: Traces, factor: float, negligible: float = 0.0) -> None:
    """Multiply every trace by a factor, and drop those that become negligible."""
    kept = 0
    for index in range(memory.live_count[0]):
        state, action = memory.live[index, 0], memory.live[index, 1]
        memory.traces[state, action] *= factor
        if memory.traces[state, action] > negligible:
            memory.live[kept, 0], memory.live[kept, 1] = state, action
            kept += 1
        else:
            memory.traces[state, action] = 0.0
    memory.live_count[0] = kept


def cut(memory: Traces) -> None:
    fade(memory, 0.0)


def renew(memory: Traces, state: int, action: int) -> None:
    """Set one entry's trace to 1."""
    if memory.traces[state, action] == 0:
        index = memory.live_count[0]
        memory.live[index, 0], memory.live[index, 1] = state, action
        memory.live_count[0] += 1
    memory.traces[state, action] = 1.0


def share(td_error: float, Q: Floats, memory: Traces, settings: Settings) -> None:
    """Move every entry by α × the TD error × its trace."""
    for index in range(memory.live_count[0]):
        state, action = memory.live[index, 0], memory.live[index, 1]
        alpha = step_size(memory.visits[state, action], settings)
        Q[state, action] += alpha * td_error * memory.traces[state, action]


def cost(settings: Settings, memory: Traces) -> int:
    return 2 + int(memory.live_count[0]) // 4
