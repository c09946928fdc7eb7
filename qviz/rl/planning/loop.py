"""The loop that every planner runs in. A step backs up one state, and an episode is a sweep."""

from math import nan

import numpy as np

from qviz.rl.loop import Position, Record
from qviz.rl.mdp import Floats, Ints
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.planner import Planner, Tables
from qviz.rl.planning.ranking import best_actions
from qviz.rl.policy import BACKED_UP
from qviz.rl.rule import Transition, Update
from qviz.rl.settings import Settings


def plan(
    planner: Planner,
    model: KnownModel,
    order: Ints,
    Q: Floats,
    memory: Tables,
    settings: Settings,
    at: Position,
    episode_log: Floats,
    step_log: Floats,
    last_step: int,
    last_episode: int,
) -> tuple[Position, Record]:
    """Like rl/loop.py's `learn`. Each sweep goes through the states in `order`."""
    first = int(np.argmax(order == at.state))
    while True:
        if at.episode_steps == 0:
            planner.before_sweep(memory, settings)
            memory.last_values[:] = memory.values
        states = order[first : first + last_step - at.steps]
        # Arrows and the log are only for show, and later sweeps write over them.
        steps_left = min(last_step - at.steps, (last_episode - at.episodes - 1) * len(order))
        will_show = steps_left <= 3 * len(order) + len(step_log)
        back_up(planner, model, Q, memory, settings, states, will_show)
        if will_show:
            _log_steps(step_log, at, states, memory)

        before = at
        steps, first = at.steps + len(states), (first + len(states)) % len(order)
        if first == 0:
            episode_log[at.episodes] = steps, nan, nan, False, 0
        at = at._replace(
            steps=steps,
            episodes=at.episodes + (first == 0),
            state=int(order[first]),
            episode_steps=first and at.episode_steps + len(states),
        )
        if at.steps >= last_step or at.episodes >= last_episode:
            before = before._replace(steps=steps - 1)
            return at, _record(planner, model, Q, memory, before, int(states[-1]))


def back_up(
    planner: Planner,
    model: KnownModel,
    Q: Floats,
    memory: Tables,
    settings: Settings,
    states: Ints,
    with_arrows: bool,
) -> None:
    """Carry out some states' part of this sweep.

    Each backup reads only the last sweep's values, so NumPy can work them all out at once.
    """
    sweep = planner.sweep(model, memory, settings)
    memory.replaced[:] = Q[states[-1]], memory.arrows[states[-1]]
    Q[states], memory.values[states] = sweep.Q[states], sweep.V[states]
    memory.visits[states] += model.offered[states]
    if sweep.policy is not None:
        arrows = sweep.policy[states] > 0
        memory.flipped[states] |= (arrows != memory.arrows[states]).any(axis=1)
        memory.policy[states], memory.arrows[states] = sweep.policy[states], arrows
    elif with_arrows:
        best = best_actions(model, sweep.Q, memory.last_values, settings.gamma)
        memory.arrows[states] = best[states]


def _log_steps(step_log: Floats, at: Position, states: Ints, memory: Tables) -> None:
    """In place of a TD error, each step has the change in its state's value."""
    if kept := min(len(step_log), len(states)):
        rows = (at.steps + np.arange(len(states) - kept, len(states))) % len(step_log)
        last = states[-kept:]
        step_log[rows, 0], step_log[rows, 1] = at.episodes + 1, last
        step_log[rows, 4] = memory.values[last] - memory.last_values[last]


def _record(
    planner: Planner, model: KnownModel, Q: Floats, memory: Tables, before: Position, state: int
) -> Record:
    """A backup, in the terms of an update: its reward and next value are means, and α is 1."""
    best = int(Q[state].argmax())
    weights = np.eye(model.actions)[best] if planner.takes_max else memory.policy[state]
    reward = weights @ model.reward[state]
    next_value = weights @ model.expected_next(memory.last_values)[state]
    old, new = memory.last_values[state], memory.values[state]
    move = Transition(state, best, reward, state, done=False)
    return Record(
        before, move, (best, BACKED_UP, nan), 0, Update(old, next_value, new, new - old, 1, new)
    )
