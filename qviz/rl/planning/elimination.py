"""Solves a large linear system with NumPy alone, for a browser, which has no SciPy."""

from collections.abc import Callable

import numpy as np

from qviz.rl.mdp import Floats


def solver_for(system: Floats) -> Callable[[Floats], Floats]:
    """A function from b to the x with system @ x = b. The system is overwritten.

    It is Gaussian elimination that skips the zeros, which in a grid's system are nearly all of it.
    """
    steps = []
    for n in range(len(system)):
        if (pivot := system[n, n]) == 0:
            raise np.linalg.LinAlgError("Singular matrix")
        below, right = (n + 1 + np.flatnonzero(line[n + 1 :]) for line in (system[:, n], system[n]))
        factors, row = system[below, n] / pivot, system[n, right]
        system[np.ix_(below, right)] -= np.outer(factors, row)
        steps.append((n, pivot, below, factors, right, row))

    def solve(b: Floats) -> Floats:
        x = b.astype(float)
        for n, _, below, factors, _, _ in steps:
            x[below] -= factors * x[n]
        for n, pivot, _, _, right, row in reversed(steps):
            x[n] = (x[n] - row @ x[right]) / pivot
        return x

    return solve
