"""A Deep Q-Network (Mnih and others, 2015): Q-learning, with a network in place of the table."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.adam import adam_step
from qviz.rl.mdp import Floats, Ints
from qviz.rl.network import Network
from qviz.rl.rule import Rule, Transition, Update
from qviz.rl.settings import Settings

BATCH = 32
BUFFER_SIZE = 10_000
STEPS_BETWEEN_COPIES = 100

MOVE = np.dtype(
    [("state", "i4"), ("action", "i2"), ("reward", "f8"), ("next_state", "i4"), ("done", "?")]
)
NOTES = np.dtype([*((name, "i8") for name in ("steps", "copied", "batch", "best")), ("loss", "f8")])
OFF = -1


class Training(NamedTuple):
    visits: Ints
    replay: np.ndarray  # The latest moves. A new one overwrites the oldest.
    target_weights: Floats  # The target network: a copy of the weights, frozen between refreshes.
    moments: Floats  # Adam's running means of the gradient and of its square.
    notes: np.ndarray  # The step count, and details of the last step for the page to show.


def remember(Q: Network) -> Training:
    visits, moments = np.zeros(Q.shape, dtype=np.int64), np.zeros((2, len(Q.weights)))
    return Training(
        visits, np.zeros(BUFFER_SIZE, MOVE), Q.weights.copy(), moments, np.zeros((), NOTES)
    )


def update(
    Q: Network, memory: Training, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Move every weight a little, to bring a batch of values nearer their targets."""
    steps = int(memory.notes["steps"]) + 1

    # The batch is this move and, with replay, some remembered at random.
    newest = (steps - 1) % BUFFER_SIZE
    memory.replay[newest] = move[:5]
    others = rng.random(BATCH - 1 if settings.replay else 0) * min(steps, BUFFER_SIZE)
    batch = memory.replay[np.append(newest, others.astype(int))]

    # Q-learning's target. Without a target network, each update moves its own target.
    target_weights = memory.target_weights if settings.target_network else Q.weights
    next_values = Q.forward(batch["next_state"], target_weights)[-1]
    best_next = np.where(batch["done"], 0.0, next_values.max(axis=1))
    targets = batch["reward"] + settings.gamma * best_next

    values, gradient = Q.backward(batch["state"], batch["action"], targets)
    td_errors = targets - values
    adam_step(Q.weights, gradient, memory.moments, steps, settings.learning_rate)

    # While it is switched off the copy keeps up, ready to be switched on.
    copied = int(memory.notes["copied"])
    if steps % STEPS_BETWEEN_COPIES == 0 or not settings.target_network or copied == OFF:
        memory.target_weights[:] = Q.weights
        copied = steps if settings.target_network else OFF

    loss = td_errors @ td_errors / len(batch)
    memory.notes[()] = steps, copied, len(batch), next_values[0].argmax(), loss
    new = Q[move.state][move.action]
    return Update(values[0], best_next[0], targets[0], td_errors[0], nan, new)


RULE = Rule(update, remember=remember, cost=lambda settings, memory: 20)
