"""n-step SARSA (Sutton and Barto, section 7.2)."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import Floats, Ints
from qviz.rl.rule import Rule, Transition, Update, counters, step_size
from qviz.rl.settings import MOST_N_STEPS, Settings

WAITING, UPDATED = range(2)


class LastMoves(NamedTuple):
    visits: Ints
    updates: Ints  # How often each entry has been updated.
    # The move made at time t of this episode is at index t % MOST_N_STEPS.
    states: Ints
    actions: Ints
    rewards: Floats
    counts: Ints  # The moves WAITING for their update, and those UPDATED in the latest step.


def remember(Q: Floats) -> LastMoves:
    states, actions = np.zeros((2, MOST_N_STEPS), dtype=np.int64)
    counts = np.zeros(2, dtype=np.int64)
    return LastMoves(counters(Q), counters(Q), states, actions, np.zeros(MOST_N_STEPS), counts)


def update(
    Q: Floats, memory: LastMoves, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """SARSA, but a move waits for n real rewards before it draws on a guess."""
    now = move.time % MOST_N_STEPS
    memory.states[now], memory.actions[now] = move.state, move.action
    memory.rewards[now] = move.reward
    waiting = memory.counts[WAITING] + 1

    # At an episode's end no more rewards will come, so every move has its update.
    still_waiting = 0 if move.done or move.timed_out else min(waiting, settings.n_steps - 1)
    memory.counts[WAITING], memory.counts[UPDATED] = still_waiting, waiting - still_waiting
    next_value = 0.0 if move.done else Q[move.next_state, move.next_action]

    old = Q[move.state, move.action]
    oldest = Update(old, nan, nan, nan, nan, old)
    for steps in range(waiting, still_waiting, -1):
        then = (move.time + 1 - steps) % MOST_N_STEPS
        state, action = memory.states[then], memory.actions[then]
        memory.updates[state, action] += 1
        alpha = step_size(memory.updates[state, action], settings)

        target = discounted(memory, move.time, steps, settings.gamma, next_value)
        old = Q[state, action]
        td_error = target - old
        new = Q[state, action] = old + alpha * td_error
        if steps == waiting:
            oldest = Update(old, next_value, target, td_error, alpha, new)
    return oldest


def discounted(memory: LastMoves, time: int, n: int, gamma: float, next_value: float) -> float:
    """r₁ + γ r₂ + … + γⁿ⁻¹ rₙ + γⁿ × the next value, over the n moves up to this time."""
    G = next_value
    for back in range(n):
        G = memory.rewards[(time - back) % MOST_N_STEPS] + gamma * G
    return G


def drop_waiting(memory: LastMoves) -> None:
    memory.counts[WAITING] = 0


RULE = Rule(
    update,
    remember=remember,
    chooses_ahead=True,
    on_policy=True,
    update_counts=lambda memory: memory.updates,
    interrupt=drop_waiting,
    cost=lambda settings, memory: 1 + settings.n_steps // 4,
)
