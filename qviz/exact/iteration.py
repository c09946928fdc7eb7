"""Value iteration: back up every state, sweep after sweep, until nothing changes."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from qviz.exact.evaluation import evaluate
from qviz.exact.model import Model, model_of
from qviz.mdp import Bools, Floats
from qviz.worlds import World

SETTLED = 1e-15  # A relative change no bigger than rounding.
TIED = 1e-11  # Exact values closer than this, relative to their size, are the same value.
SWEEPS_BEFORE_SOLVING = 2000
ALMOST_ONE = 1 - 1e-9
MOST_IMPROVEMENTS = 1000


def sweeps(model: Model, gamma: float) -> Iterator[Floats]:
    """The Q-table after each sweep of value iteration, starting from zeros."""
    q = np.zeros_like(model.reward)
    while True:
        q = model.backup(q.max(axis=1), gamma)
        yield q


def optimal_q(world: World, gamma: float) -> Floats:
    """Q*, the value of each action when every later one is the best."""
    model = model_of(world)
    # A sweep carries value one step, so there must be enough of them for the longest path.
    most = max(SWEEPS_BEFORE_SOLVING, int(world.standable.sum()) + 1)
    for before, q in islice(pairwise(sweeps(model, gamma)), most):
        if np.all(np.abs(q - before) <= SETTLED * np.abs(q)):
            return q
    # Near γ = 1 sweeps can take millions of rounds, and at 1 they may never stop. Policy iteration
    # jumps to their limit. Going by way of a γ just below 1 finds a way out wherever there is one.
    q = improve(world, q.argmax(axis=1), min(gamma, ALMOST_ONE))
    return improve(world, q.argmax(axis=1), gamma)


def optimal_actions(model: Model, q: Floats, gamma: float) -> Bools:
    """The actions that tie for best in an exact Q-table, allowing for rounding."""
    values = q.max(axis=1)
    # Rounding grows with the terms that were added up, even where they cancel.
    size = np.abs(model.reward) + gamma * model.expected_next(np.abs(values))
    tied: Bools = values[:, None] - q <= TIED * size
    return tied


def improve(world: World, choice: np.ndarray, gamma: float, epsilon: float = 0) -> Floats:
    """Policy iteration from one chosen action for each state, among ε-greedy policies."""
    model = model_of(world)
    for _ in range(MOST_IMPROVEMENTS):
        policy = (1 - epsilon) * np.eye(model.actions)[choice] + epsilon / model.actions
        q = model.backup(evaluate(world, policy, gamma), gamma)
        keep = optimal_actions(model, q, gamma)[np.arange(model.states), choice]
        if keep.all():
            break
        choice = np.where(keep, choice, q.argmax(axis=1))
    return q
