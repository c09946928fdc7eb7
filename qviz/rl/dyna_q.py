"""Dyna-Q (Sutton, 1990; Sutton and Barto, section 8.2)."""

from numpy.random import Generator

from qviz.rl.last_outcomes import STATES_SEEN, Model, imagine, note_plan, record, remember
from qviz.rl.mdp import Floats
from qviz.rl.policy import mark_best, pick, pick_among
from qviz.rl.q_learning import update as q_learning
from qviz.rl.rule import Rule, Transition, Update
from qviz.rl.settings import Settings


def update(Q: Floats, model: Model, move: Transition, settings: Settings, rng: Generator) -> Update:
    """Q-learning on the real move, then on moves replayed from memory."""
    mark_best(Q[move.next_state], model.was_best)
    real = q_learning(Q, model, move, settings, rng)
    record(model, move)

    for _ in range(settings.planning_steps):
        state = model.seen[pick(model.counts[STATES_SEEN], rng)]
        action = pick_among(model.visits[state], rng)
        q_learning(Q, model, imagine(model, state, action), settings, rng)
        note_plan(model, state, action)
    return real


RULE = Rule(update, remember=remember, cost=lambda settings, model: 1 + settings.planning_steps)
