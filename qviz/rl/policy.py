"""ε-greedy: how the agent chooses, and how its exploration fades.

Randomness comes only from `rng.random()`, whose stream NumPy keeps the same across releases.
"""

from numpy.random import Generator

from qviz.rl.mdp import NOT_OFFERED, Bools, Floats, Ints
from qviz.rl.settings import Settings

# Why an action was taken.
EXPLOITED, BROKE_TIE, EXPLORED, BY_HAND = range(4)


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


def decayed(epsilon: float, settings: Settings) -> float:
    """ε for the next episode. Decay stops at epsilon_min, but a lower ε is not raised to it."""
    return max(epsilon * settings.epsilon_decay, min(epsilon, settings.epsilon_min))
