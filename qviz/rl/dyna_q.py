"""Dyna-Q (Sutton, 1990; Sutton and Barto, section 8.2)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.policy import mark_best, pick, pick_among
from qviz.rl.q_learning import update as q_learning
from qviz.rl.rule import Rule, Transition, Update, counters
from qviz.rl.settings import MOST_PLANNING_STEPS, Settings

STATES_SEEN, PLANS_MADE = range(2)


class Model(NamedTuple):
    visits: Ints
    # The model: what each move led to, the last time that it was made.
    reward: Floats
    next_state: Ints
    done: Bools
    seen: Ints  # The states that it has acted in, in order of first visit.
    counts: Ints  # STATES_SEEN, and PLANS_MADE in the latest step.
    # For display: the latest step's planned moves, and its greedy next actions.
    planned: Ints
    was_best: Bools


def remember(Q: Floats) -> Model:
    model = np.zeros_like(Q), counters(Q), np.zeros(Q.shape, dtype=np.bool_)
    seen, counts = np.zeros(len(Q), dtype=np.int64), np.zeros(2, dtype=np.int64)
    planned = np.zeros((MOST_PLANNING_STEPS, 2), dtype=np.int64)
    return Model(counters(Q), *model, seen, counts, planned, np.zeros(Q.shape[1], dtype=np.bool_))


def update(
    Q: Floats, memory: Model, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Q-learning on the real move, then on moves replayed from memory."""
    mark_best(Q[move.next_state], memory.was_best)
    real = q_learning(Q, memory, move, settings, rng)

    state, action = move.state, move.action
    memory.reward[state, action] = move.reward
    memory.next_state[state, action] = move.next_state
    memory.done[state, action] = move.done
    if memory.visits[state].sum() == 1:
        memory.seen[memory.counts[STATES_SEEN]] = state
        memory.counts[STATES_SEEN] += 1

    for plan in range(settings.planning_steps):
        state = memory.seen[pick(memory.counts[STATES_SEEN], rng)]
        action = pick_among(memory.visits[state], rng)
        reward, done = memory.reward[state, action], memory.done[state, action]
        imagined = Transition(state, action, reward, memory.next_state[state, action], done)
        q_learning(Q, memory, imagined, settings, rng)
        memory.planned[plan, 0], memory.planned[plan, 1] = state, action
    memory.counts[PLANS_MADE] = settings.planning_steps
    return real


RULE = Rule(update, remember=remember, cost=lambda settings, memory: 1 + settings.planning_steps)
