"""TD(0) prediction: what a fixed policy is worth (Sutton, 1988; Sutton and Barto, section 6.1)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import NOT_OFFERED, Floats, Ints, draw
from qviz.rl.policy import FOLLOWED, Choice
from qviz.rl.rule import Rule, Transition, Update, counters, step_size
from qviz.rl.settings import Settings


class Prediction(NamedTuple):
    visits: Ints
    V: Floats
    policy: Floats  # The chance of each action in each state. It is given, and never learned.


def remember(Q: Floats) -> Prediction:
    return Prediction(counters(Q), Q.max(axis=1), np.zeros_like(Q))


def follow(
    Q: Floats, memory: Prediction, state: int, epsilon: float, settings: Settings, rng: Generator
) -> Choice:
    action = draw(memory.policy[state], rng)
    return action, FOLLOWED, memory.policy[state, action]


def update(
    Q: Floats, memory: Prediction, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Nudge this state's value toward the reward plus the next state's value."""
    V = memory.V
    old = V[move.state]
    alpha = step_size(memory.visits[move.state].sum(), settings)

    next_value = 0.0 if move.done else V[move.next_state]
    target = move.reward + settings.gamma * next_value
    td_error = target - old
    new = old + alpha * td_error

    V[move.state] = new
    copy_to_actions(new, Q[move.state])
    return Update(old, next_value, target, td_error, alpha, new)


def copy_to_actions(value: float, row: Floats) -> None:
    """It has no value for an action. The rest of qviz reads Q, so each there has its state's."""
    for action in range(len(row)):
        if row[action] != NOT_OFFERED:
            row[action] = value


RULE = Rule(
    update,
    choose=follow,
    remember=remember,
    arrows=lambda Q, memory: memory.policy,
    update_counts=lambda memory: np.broadcast_to(
        memory.visits.sum(1)[:, None], memory.policy.shape
    ),
)
