"""Prioritised sweeping (Moore and Atkeson, 1993; Sutton and Barto, section 8.4).

The queue numbers a move as state × actions + action.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl import last_outcomes
from qviz.rl.last_outcomes import Model, imagine, note_plan, record
from qviz.rl.mdp import Floats, Ints
from qviz.rl.policy import mark_best
from qviz.rl.priority_queue import Queue, empty_queue, pop, push
from qviz.rl.q_learning import update as q_learning
from qviz.rl.rule import Rule, Transition, Update
from qviz.rl.settings import Settings

NONE = -1


class Sweeping(NamedTuple):
    visits: Ints
    model: Model
    queue: Queue
    # The moves that lead to each state, as a linked list.
    first_way_in: Ints  # By state.
    next_way_in: Ints  # By move.


def remember(Q: Floats) -> Sweeping:
    model = last_outcomes.remember(Q)
    ways_in = np.full(len(Q), NONE, dtype=np.int64), np.full(Q.size, NONE, dtype=np.int64)
    return Sweeping(model.visits, model, empty_queue(Q.size), *ways_in)


def update(
    Q: Floats, memory: Sweeping, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Dyna-Q, but it replays the moves whose values are most out of date, working backward."""
    model, queue = memory.model, memory.queue
    mark_best(Q[move.next_state], model.was_best)
    real = q_learning(Q, memory, move, settings, rng)
    link(memory, move)
    record(model, move)
    queue_ways_in(Q, memory, move.state, settings)

    for _ in range(settings.planning_steps):
        if queue.size[0] == 0:
            break
        state, action = divmod(pop(queue), Q.shape[1])
        q_learning(Q, memory, imagine(model, state, action), settings, rng)
        note_plan(model, state, action)
        queue_ways_in(Q, memory, state, settings)
    return real


def queue_ways_in(Q: Floats, memory: Sweeping, changed: int, settings: Settings) -> None:
    """Queue each move that leads to a state, by its TD error, if that passes the threshold."""
    best_next, number = max(Q[changed]), memory.first_way_in[changed]
    while number != NONE:
        state, action = divmod(number, Q.shape[1])
        if not memory.model.done[state, action]:
            target = memory.model.reward[state, action] + settings.gamma * best_next
            priority = abs(target - Q[state, action])
            if priority > settings.threshold:
                push(memory.queue, number, priority)
        number = memory.next_way_in[number]


def link(memory: Sweeping, move: Transition) -> None:
    """List a move as a way into the state that it has just led to, and into no other."""
    first, following = memory.first_way_in, memory.next_way_in
    number = move.state * memory.visits.shape[1] + move.action
    if memory.visits[move.state, move.action] > 1:
        led_to = memory.model.next_state[move.state, move.action]
        earlier = first[led_to]
        if earlier == number:
            first[led_to] = following[number]
        else:
            while following[earlier] != number:
                earlier = following[earlier]
            following[earlier] = following[number]
    following[number] = first[move.next_state]
    first[move.next_state] = number


RULE = Rule(
    update, remember=remember, cost=lambda settings, memory: 2 + 2 * settings.planning_steps
)
