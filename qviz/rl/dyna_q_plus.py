"""Dyna-Q+ (Sutton, 1990; Sutton and Barto, section 8.3)."""

from math import sqrt

from numpy.random import Generator

from qviz.rl.last_outcomes import STATES_SEEN, STEPS, Model, imagine, note_plan, record, remember
from qviz.rl.mdp import Floats
from qviz.rl.policy import any_offered, mark_best, pick
from qviz.rl.q_learning import update as q_learning
from qviz.rl.rule import Rule, Transition, Update
from qviz.rl.settings import Settings


def update(Q: Floats, model: Model, move: Transition, settings: Settings, rng: Generator) -> Update:
    """Dyna-Q, but a replayed move earns more the longer it has gone untried."""
    mark_best(Q[move.next_state], model.was_best)
    real = q_learning(Q, model, move, settings, rng)
    record(model, move)

    for _ in range(settings.planning_steps):
        state = model.seen[pick(model.counts[STATES_SEEN], rng)]
        action = any_offered(Q[state], rng)  # Even one that it has never tried.
        bonus = settings.bonus * sqrt(model.counts[STEPS] - model.last_tried[state, action])
        q_learning(Q, model, imagine(model, state, action, bonus), settings, rng)
        note_plan(model, state, action)
    return real


RULE = Rule(update, remember=remember, cost=lambda settings, model: 1 + settings.planning_steps)
