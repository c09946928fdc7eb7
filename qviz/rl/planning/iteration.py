"""Value iteration and policy iteration: the two ways to the best values."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.undiscounted import LongRun

SETTLED = 1e-15  # A relative change no bigger than rounding.
TIED = 1e-11  # Exact values closer than this, relative to their size, are the same value.
NO_BETTER = 100 * TIED  # Swapping tied actions can move values by this much.
SWEEPS_BEFORE_SOLVING = 2000
SWEEPS_BETWEEN_CHECKS = 20
ALMOST_ONE = 1 - 1e-7
MOST_IMPROVEMENTS = 200


class Ranking(NamedTuple):
    """What each action of each state is worth, and which are the best, allowing for rounding."""

    q: Floats  # Infinite where there is no bound, or the action is not offered.
    optimal: Bools  # Those that tie for the highest q.
    # The optimal actions that really earn q. At γ = 1, staying put can tie for the highest q and
    # yet never collect it.
    policy: Bools


def sweeps(model: KnownModel, gamma: float) -> Iterator[Floats]:
    """The Q-table after each sweep of value iteration, starting from zeros."""
    q = np.zeros_like(model.reward)
    while True:
        q = model.backup(q.max(axis=1), gamma)
        yield q


def best_ranking(model: KnownModel, longest_path: int, gamma: float) -> Ranking:
    """Q*, the value of each action when every later one is the best."""
    # A sweep carries value one step, so there must be enough of them for the longest path.
    most = max(SWEEPS_BEFORE_SOLVING, longest_path + 1)
    if gamma == 1:
        return policy_iteration(model, _nearly_best(model, most), gamma)
    for before, q in islice(pairwise(sweeps(model, gamma)), most):
        now, then = q[model.offered], before[model.offered]
        if np.all(np.abs(now - then) <= SETTLED * np.abs(now)):
            return _rank(model, q.max(axis=1), gamma)
    # Near γ = 1 sweeps can take millions of rounds. Policy iteration jumps to their limit.
    return policy_iteration(model, q.argmax(axis=1), gamma)


def _nearly_best(model: KnownModel, most_sweeps: int) -> Ints:
    """An action for each state to start from at γ = 1.

    Sweeps alone would be wrong there: they count a reward that is taken at the last moment,
    and leave out the cost that must follow it.
    """
    tables = islice(sweeps(model, ALMOST_ONE), 0, most_sweeps, SWEEPS_BETWEEN_CHECKS)
    arrows = (_rank(model, q.max(axis=1), ALMOST_ONE).optimal for q in tables)
    for before, best in pairwise(arrows):
        if np.array_equal(before, best):
            break
    choice: Ints = policy_iteration(model, best.argmax(axis=1), ALMOST_ONE).policy.argmax(axis=1)
    return choice


def policy_iteration(model: KnownModel, choice: Ints, gamma: float, epsilon: float = 0) -> Ranking:
    """From one action per state, evaluate and improve an ε-greedy policy until it is stable."""
    tried: set[bytes] = set()
    before: Floats | float = np.nan
    # Rounding can make two policies each seem better than the other.
    while choice.tobytes() not in tried and len(tried) < MOST_IMPROVEMENTS:
        tried.add(choice.tobytes())
        policy = epsilon * model.random_policy
        policy[_each(choice)] += 1 - epsilon
        if gamma == 1:
            ranking, scores, sizes = _rank_undiscounted(model, policy)
            # A large world has so many near ties that a few are always being swapped.
            if np.all(np.abs(scores - before) <= NO_BETTER * sizes):
                break
            before = scores
        else:
            ranking = _rank(model, model.chain(policy).totals(gamma)(model.rewards(policy)), gamma)
        choice = np.where(ranking.policy[_each(choice)], choice, ranking.policy.argmax(axis=1))
    return ranking


def _rank(model: KnownModel, values: Floats, gamma: float) -> Ranking:
    q = model.backup(values, gamma)
    optimal = _highest(q, size=np.abs(model.reward) + gamma * model.expected_next(np.abs(values)))
    return Ranking(q, optimal, optimal)


def _rank_undiscounted(model: KnownModel, policy: Floats) -> tuple[Ranking, Floats, Floats]:
    """Rank actions as a γ just below 1 would: by gain, then bias, then how soon rewards come.

    Also returns those three scores, and the sizes of the terms that were summed for them.
    """
    long_run, rewards, ahead = LongRun(model, policy), model.rewards(policy), model.expected_next
    bias = long_run.bias(rewards)
    gain, gain_size = (ahead(long_run.gain(each)) for each in (rewards, np.abs(rewards)))
    bias_size = long_run.until_loop(np.abs(rewards)) + np.abs(bias)

    q, best_gain = model.backup(bias, 1), _highest(gain, gain_size, among=model.offered)
    optimal = _highest(q, q_size := np.abs(model.reward) + ahead(bias_size), among=best_gain)
    delay, delay_size = ahead(long_run.bias(bias)), ahead(long_run.until_loop(bias_size))
    scores = np.stack([gain, q, delay])[:, model.offered]
    sizes = np.stack([gain_size, q_size, delay_size])[:, model.offered]
    unbounded = np.abs(gain) > TIED * gain_size
    q[unbounded] = np.copysign(np.inf, gain[unbounded])
    return Ranking(q, optimal, _highest(-delay, delay_size, among=optimal)), scores, sizes


def _highest(scores: Floats, size: Floats, among: Bools | bool = True) -> Bools:
    """Mark each state's highest scores, counting as tied those that differ only by rounding.

    Rounding error grows with the `size` of the terms that were summed, even where they cancel.
    """
    slack = TIED * size / 2
    to_beat = np.where(among, scores - slack, -np.inf).max(axis=1, keepdims=True)
    highest: Bools = among & (scores + slack >= to_beat)
    return highest


def _each(choice: Ints) -> tuple[Ints, Ints]:
    """The index of each state's chosen action in a table."""
    return np.arange(len(choice)), choice
