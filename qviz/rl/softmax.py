"""Softmax, or Boltzmann, exploration: a better action is likelier, and none is ruled out."""

from math import exp

from numpy.random import Generator

from qviz.rl.mdp import Floats


def weight(value: float, best: float, temperature: float) -> float:
    """e^(value / temperature), scaled so that the best action has 1 and nothing overflows."""
    return exp((value - best) / temperature)


def total_weight(values: Floats, temperature: float) -> float:
    best, total = max(values), 0.0
    for value in values:
        total += weight(value, best, temperature)
    return total


def softmax(values: Floats, temperature: float, rng: Generator) -> tuple[int, float]:
    """An action, drawn in proportion to its weight, and the chance that it had."""
    best, total = max(values), total_weight(values, temperature)
    left = rng.random() * total
    drawn, drawn_weight = 0, 0.0
    for action in range(len(values)):
        own = weight(values[action], best, temperature)
        if own > 0:
            drawn, drawn_weight = action, own
            left -= own
            if left < 0:
                break
    return drawn, drawn_weight / total
