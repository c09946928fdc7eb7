"""Exact values: value iteration until it settles, or policy iteration with exact evaluation."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from qviz.rl.mdp import Floats, Ints
from qviz.rl.planning import value_iteration
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.ranking import TIED, Ranking, highest, rank
from qviz.rl.planning.undiscounted import LongRun

SETTLED = 1e-15  # A relative change no bigger than rounding.
NO_BETTER = 100 * TIED  # Swapping tied actions can move values by this much.
SWEEPS_BEFORE_SOLVING = 2000
SWEEPS_BETWEEN_CHECKS = 20
ALMOST_ONE = 1 - 1e-7
MOST_IMPROVEMENTS = 200


def sweeps(model: KnownModel, gamma: float) -> Iterator[Floats]:
    """The Q-table after each sweep of value iteration, starting from zeros."""
    values = np.zeros(model.states)
    while True:
        q, values, _ = value_iteration.sweep(model, values, gamma)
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
            return rank(model, q.max(axis=1), gamma)
    # Near γ = 1 sweeps can take millions of rounds. Policy iteration jumps to their limit.
    return policy_iteration(model, q.argmax(axis=1), gamma)


def _nearly_best(model: KnownModel, most_sweeps: int) -> Ints:
    """An action for each state to start from at γ = 1.

    Sweeps alone would be wrong there: they count a reward that is taken at the last moment,
    and leave out the cost that must follow it.
    """
    tables = islice(sweeps(model, ALMOST_ONE), 0, most_sweeps, SWEEPS_BETWEEN_CHECKS)
    arrows = (rank(model, q.max(axis=1), ALMOST_ONE).optimal for q in tables)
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
            ranking = evaluate(model, policy, gamma)
        choice = np.where(ranking.policy[_each(choice)], choice, ranking.policy.argmax(axis=1))
    return ranking


def evaluate(model: KnownModel, policy: Floats, gamma: float) -> Ranking:
    """Exactly what each action is worth, when every later one follows a policy."""
    if gamma == 1:
        return _rank_undiscounted(model, policy)[0]
    return rank(model, model.chain(policy).totals(gamma)(model.rewards(policy)), gamma)


def _rank_undiscounted(model: KnownModel, policy: Floats) -> tuple[Ranking, Floats, Floats]:
    """Rank actions as a γ just below 1 would: by gain, then bias, then how soon rewards come.

    Also returns those three scores, and the sizes of the terms that were summed for them.
    """
    long_run, rewards, ahead = LongRun(model, policy), model.rewards(policy), model.expected_next
    bias = long_run.bias(rewards)
    gain, gain_size = (ahead(long_run.gain(each)) for each in (rewards, np.abs(rewards)))
    bias_size = long_run.until_loop(np.abs(rewards)) + np.abs(bias)

    q, best_gain = model.backup(bias, 1), highest(gain, gain_size, among=model.offered)
    optimal = highest(q, q_size := np.abs(model.reward) + ahead(bias_size), among=best_gain)
    delay, delay_size = ahead(long_run.bias(bias)), ahead(long_run.until_loop(bias_size))
    scores = np.stack([gain, q, delay])[:, model.offered]
    sizes = np.stack([gain_size, q_size, delay_size])[:, model.offered]
    unbounded = np.abs(gain) > TIED * gain_size
    q[unbounded] = np.copysign(np.inf, gain[unbounded])
    return Ranking(q, optimal, highest(-delay, delay_size, among=optimal)), scores, sizes


def _each(choice: Ints) -> tuple[Ints, Ints]:
    """The index of each state's chosen action in a table."""
    return np.arange(len(choice)), choice
