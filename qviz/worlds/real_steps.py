"""Checks that a Gymnasium environment, with its wrappers, follows its own transition table."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from qviz.errors import quoted
from qviz.rl.mdp import MDP, Bools, Floats

STEPS = 10_000
DISCOUNT = 0.95  # Discounts the appeal of an unseen outcome, for each step needed to reach it.
# A limit on tries × KL divergence. By Chernoff's bound, chance exceeds it about once in 10¹⁷.
MOST_DIVERGENCE = 40


class RealStep(NamedTuple):
    state: int
    action: int
    next_state: int
    reward: float
    done: bool


def disagreement(env: Any, mdp: MDP, listed: Bools) -> str:
    """How the environment departs from the table, if a sample of its steps shows that it does.

    `listed` marks the moves that the table has outcomes for. No others are tried.
    """
    if env.action_space != env.unwrapped.action_space:
        return "a wrapper changes its actions"
    table, steps = _Table(mdp), []
    first = int(env.unwrapped.observation_space.start)
    starts: list[int] = []
    with suppress(Exception):  # If it cannot be stepped, its table is trusted.
        for step in _explore(env, table, listed, starts):
            steps.append(step)

    if hasattr(env.unwrapped, "initial_state_distrib"):
        for state, count in Counter(starts).items():
            chance = mdp.start[state] if state in range(len(mdp.start)) else 0
            if _is_beyond_luck(count, len(starts), chance):
                return (
                    f"it began in state {quoted(state + first)} in {count:,} of "
                    f"{len(starts):,} episodes, and the table gives that a chance of {chance:.3g}"
                )
    tries = Counter(step[:2] for step in steps)
    # Outcomes that the table cannot tell apart are counted together.
    counts: dict[object, list[RealStep]] = defaultdict(list)
    for step in steps:
        counts[step[:2], table.matching(step).tobytes()].append(step)
    for step, *others in counts.values():
        count, chance = 1 + len(others), table.chances(step)[table.matching(step)].sum()
        if _is_beyond_luck(count, tries[step[:2]], chance):
            action = step.action + int(env.action_space.start)
            as_named = RealStep(step.state + first, action, step.next_state + first, *step[3:])
            return _described(as_named, count, tries[step[:2]], chance)
    return ""


class _Table:
    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        states = np.arange(len(mdp.start))[:, None, None]
        idle = (mdp.reward == 0) & (mdp.done | (mdp.next_state == states))
        # Reaching an absorbing state with no rewards counts as ending the episode.
        self._final: Bools = np.all(idle | (mdp.probability == 0), axis=(1, 2))
        self.ends: Bools = mdp.done | self._final[mdp.next_state]
        self.matching = cache(self._matching)  # Most steps have been seen before.

    def chances(self, step: RealStep) -> Floats:
        chances: Floats = self.mdp.probability[step[:2]]
        return chances

    def _matching(self, step: RealStep) -> Bools:
        """Which of the move's outcomes match this step. After an ending, any next state does."""
        move, ends = step[:2], self.ends[step[:2]]
        is_state = step.next_state in range(len(self._final))
        ended = step.done or (is_state and self._final[step.next_state])
        lands = ends if ended else ~ends & (self.mdp.next_state[move] == step.next_state)
        # The tolerance allows for a reward that has been through float32.
        pays = abs(self.mdp.reward[move] - step.reward) <= 1e-6 * abs(step.reward) + 1e-12
        matches: Bools = lands & pays & (self.chances(step) > 0)
        return matches


def _explore(env: Any, table: _Table, listed: Bools, starts: list[int]) -> Iterator[RealStep]:
    """Steps that head for outcomes not yet seen, since a random walk seldom finds a goal."""
    mdp, unseen = table.mdp, table.mdp.probability > 0
    interest = np.where(listed, 1.0, -math.inf)
    state, over = 0, True
    for _ in range(STEPS):
        if over:
            state = _state(env, env.reset(seed=len(starts))[0])
            starts.append(state)
        if over := state not in range(len(listed)) or not listed[state].any():
            continue
        action = int(interest[state].argmax())
        observation, reward, done, cut_off, _ = env.step(action + int(env.action_space.start))
        step = RealStep(state, action, _state(env, observation), float(reward), bool(done))
        yield step
        move = state, action
        unseen[move] &= ~table.matching(step)
        onward = DISCOUNT * interest[mdp.next_state[move]].max(axis=1).clip(0) * ~table.ends[move]
        interest[move] = mdp.probability[move] @ np.where(unseen[move], 1, onward)
        state, over = step.next_state, done or cut_off


def _state(env: Any, observation: Any) -> int:
    """The state number. If a wrapper changes observations, as to one-hot, read `unwrapped.s`."""
    same_form = env.observation_space == env.unwrapped.observation_space
    first = env.unwrapped.observation_space.start
    return int((observation if same_form else env.unwrapped.s) - first)


def _is_beyond_luck(count: int, tries: int, chance: float) -> bool:
    from scipy.special import rel_entr  # Here, so that a Lab needs no SciPy.

    shares, expected = np.array([count, tries - count]) / tries, np.array([chance, 1 - chance])
    return bool(tries * rel_entr(shares, expected.clip(0, 1)).sum() > MOST_DIVERGENCE)


def _described(step: RealStep, count: int, tries: int, chance: float) -> str:
    result = "ended the episode" if step.done else f"led to state {step.next_state}"
    what = f"action {step.action} in state {step.state} paid {step.reward:g} and {result}"
    if not chance:
        return f"{what}, which the table does not allow"
    return (
        f"{what} in {count:,} of {tries:,} tries, and the table gives that a chance of {chance:.3g}"
    )
