"""How the agent chooses: ε-greedily, or by softmax.

Randomness comes only from `rng.random()`, whose stream NumPy keeps the same across releases.
"""

from math import nan

import numpy as np
from numpy.random import Generator

from qviz.rl.mdp import NOT_OFFERED, Bools, Floats, Ints
from qviz.rl.settings import Settings
from qviz.rl.softmax import softmax, total_weight, weight

EPSILON_GREEDY, SOFTMAX = range(2)

# Why an action was taken. It is DRAWN by softmax, or FOLLOWED from a fixed policy. A planner takes
# none: its steps are BACKED_UP.
EXPLOITED, BROKE_TIE, EXPLORED, BY_HAND, DRAWN, FOLLOWED, BACKED_UP = range(7)

Choice = tuple[int, int, float]  # An action, why, and its chance if it was drawn or followed.


def pick(count: int, rng: Generator) -> int:
    """One of 0 to count − 1, each as likely as the others."""
    return int(rng.random() * count)


def pick_among(counts: Ints, rng: Generator) -> int:
    """The index of a nonzero count, chosen uniformly at random."""
    choices = 0
    for count in counts:
        choices += count > 0

    skip = pick(choices, rng)
    for index in range(len(counts)):
        if counts[index] > 0:
            if skip == 0:
                break
            skip -= 1
    return index


def count_offered(values: Floats) -> int:
    count = 0
    for value in values:
        count += value != NOT_OFFERED
    return count


def any_offered(values: Floats, rng: Generator) -> int:
    """One of the actions that a state offers, each as likely as the others."""
    count = count_offered(values)
    skip = pick(count, rng)
    if count == len(values):  # The usual case, which needs no search.
        return skip
    for action in range(len(values)):
        if values[action] != NOT_OFFERED:
            if skip == 0:
                break
            skip -= 1
    return action


def mark_best(values: Floats, marks: Bools) -> None:
    """Mark every action that ties for the best."""
    best = max(values)
    for action in range(len(values)):
        marks[action] = values[action] == best


def greedy(values: Floats, rng: Generator) -> tuple[int, int]:
    """One of the best actions, at random, and how many there were to choose from."""
    best, ties = values[0], 0
    for value in values:
        if value > best:
            best, ties = value, 1
        elif value == best:
            ties += 1

    skip = pick(ties, rng)
    for action in range(len(values)):
        if values[action] == best:
            if skip == 0:
                break
            skip -= 1
    return action, ties


def epsilon_greedy(Q: Floats, state: int, epsilon: float, rng: Generator) -> tuple[int, int]:
    """An action and why: with chance ε any action, otherwise a best one."""
    values = Q[state]
    if rng.random() < epsilon:
        return any_offered(values, rng), EXPLORED
    action, ties = greedy(values, rng)
    return action, EXPLOITED if ties == 1 else BROKE_TIE


def explore(
    Q: Floats, memory: object, state: int, epsilon: float, settings: Settings, rng: Generator
) -> Choice:
    """Choose in the way that the settings say."""
    if settings.explore == SOFTMAX:
        action, chance = softmax(Q[state], settings.temperature, rng)
        return action, DRAWN, chance
    action, why = epsilon_greedy(Q, state, epsilon, rng)
    return action, why, nan


def expected_value(values: Floats, epsilon: float, settings: Settings) -> float:
    """The mean value of the action that `explore` would choose."""
    best: float = max(values)
    if settings.explore == SOFTMAX:
        total = 0.0
        for value in values:
            if value != NOT_OFFERED:
                total += weight(value, best, settings.temperature) * value
        return total / total_weight(values, settings.temperature)

    mean = (1 - epsilon) * best  # It exploits...
    chance_of_each = epsilon / count_offered(values)
    for value in values:
        if value != NOT_OFFERED:
            mean += chance_of_each * value  # ...or picks any.
    return mean


def chances(Q: Floats, epsilon: float, settings: Settings) -> Floats:
    """For every state at once, the chance that `explore` chooses each action."""
    best, offered = Q.max(axis=1, keepdims=True), Q != NOT_OFFERED
    if settings.explore == SOFTMAX:
        return evenly(np.exp((Q - best) / settings.temperature))
    return (1 - epsilon) * evenly(best == Q) + epsilon * evenly(offered)


def evenly(weights: Bools | Floats) -> Floats:
    """The policy that picks actions in proportion to their weights: equally, if they are marks."""
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
