"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, section 6.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Floats, Ints
from qviz.rl.policy import greedy, pick
from qviz.rl.rule import Rule, Transition, Update, counters, step_size
from qviz.rl.settings import Settings


class TwoTables(NamedTuple):
    visits: Ints
    tables: Floats  # A and B. The agent acts on Q, their mean.
    updates: Ints  # How often each entry of each table was updated.
    latest: Ints  # Which table was just updated, and its best next action.


def remember(Q: Floats) -> TwoTables:
    tables = np.stack([Q, Q])
    return TwoTables(counters(Q), tables, counters(tables), np.zeros(2, dtype=np.int64))


def update(
    Q: Floats, memory: TwoTables, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """One table picks the best next move, and the other says what it is worth."""
    coin = pick(2, rng)
    this, other = memory.tables[coin], memory.tables[1 - coin]
    memory.updates[coin, move.state, move.action] += 1
    old = this[move.state, move.action]
    alpha = step_size(memory.updates[coin, move.state, move.action], settings)

    best, _ = greedy(this[move.next_state], rng)
    second_opinion = 0.0 if move.done else other[move.next_state, best]
    target = move.reward + settings.gamma * second_opinion
    td_error = target - old
    new = old + alpha * td_error

    this[move.state, move.action] = new
    Q[move.state, move.action] = new / 2 + other[move.state, move.action] / 2
    memory.latest[0], memory.latest[1] = coin, best
    return Update(old, second_opinion, target, td_error, alpha, new)


RULE = Rule(update, remember=remember)
