"""Adam (Kingma and Ba, 2015): gradient descent with a step of its own size for every weight."""

import numpy as np

from qviz.rl.mdp import Floats

MOMENTUM, SMOOTHING, TINY = 0.9, 0.999, 1e-8


def adam_step(
    weights: Floats, gradient: Floats, moments: Floats, count: int, learning_rate: float
) -> None:
    """Changes the weights and the two rows of `moments` in place. `count` includes this step.

    No weight moves by more than a few times the learning rate, so none can ever overflow.
    """
    mean, mean_square = moments
    mean += (1 - MOMENTUM) * (gradient - mean)
    mean_square += (1 - SMOOTHING) * (gradient * gradient - mean_square)
    # Bias correction: both averages start at zero, so early on they are too small.
    size = np.sqrt(mean_square / (1 - SMOOTHING**count))
    weights -= learning_rate / (1 - MOMENTUM**count) * mean / (size + TINY)

    # An inactive unit's moments decay into subnormal numbers, on which arithmetic is very slow.
    if count % 1000 == 0:
        moments[np.abs(moments) < 1e-100] = 0
