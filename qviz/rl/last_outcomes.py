"""The model that Dyna-Q and its kin learn: what each move led to, the last time it was made."""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.rule import Transition, counters
from qviz.rl.settings import MOST_PLANNING_STEPS

STEPS, STATES_SEEN, PLANS_MADE = range(3)


class Model(NamedTuple):
    visits: Ints
    reward: Floats
    next_state: Ints
    done: Bools
    last_tried: Ints  # The step at which each move was last made, or 0.
    seen: Ints  # The states that it has acted in, in order of first visit.
    counts: Ints  # STEPS and STATES_SEEN so far, and PLANS_MADE in the latest step.
    # For display: the latest step's planned moves, and its greedy next actions.
    planned: Ints
    was_best: Bools


def remember(Q: Floats) -> Model:
    """A move that has not been tried is taken to stay put, for nothing."""
    states, actions = Q.shape
    return Model(
        visits=counters(Q),
        reward=np.zeros_like(Q),
        next_state=np.arange(states)[:, None] + counters(Q),
        done=np.zeros(Q.shape, dtype=np.bool_),
        last_tried=counters(Q),
        seen=np.zeros(states, dtype=np.int64),
        counts=np.zeros(3, dtype=np.int64),
        planned=np.zeros((MOST_PLANNING_STEPS, 2), dtype=np.int64),
        was_best=np.zeros(actions, dtype=np.bool_),
    )


def record(model: Model, move: Transition) -> None:
    state, action = move.state, move.action
    model.counts[STEPS] += 1
    model.counts[PLANS_MADE] = 0
    model.reward[state, action] = move.reward
    model.next_state[state, action] = move.next_state
    model.done[state, action] = move.done
    model.last_tried[state, action] = model.counts[STEPS]
    if model.visits[state].sum() == 1:
        model.seen[model.counts[STATES_SEEN]] = state
        model.counts[STATES_SEEN] += 1


def imagine(model: Model, state: int, action: int, bonus: float = 0.0) -> Transition:
    """A move as the model has it, with a bonus added to its reward."""
    reward, next_state = model.reward[state, action] + bonus, model.next_state[state, action]
    return Transition(state, action, reward, next_state, model.done[state, action])


def note_plan(model: Model, state: int, action: int) -> None:
    index = model.counts[PLANS_MADE]
    model.planned[index, 0], model.planned[index, 1] = state, action
    model.counts[PLANS_MADE] += 1
