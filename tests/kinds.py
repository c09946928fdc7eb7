"""The algorithms, sorted by what a shared test can expect of them."""

from qviz.algorithms import ALGORITHMS

PLANNERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.plans]
AGENTS = [name for name in ALGORITHMS if name not in PLANNERS]
COMPILED = [name for name, algorithm in ALGORITHMS.items() if algorithm.compiles]
CONTROLLERS = [name for name in AGENTS if not ALGORITHMS[name].evaluates]  # They learn Q, to act.
SEEKERS = [name for name, algorithm in ALGORITHMS.items() if not algorithm.evaluates]


def step(run, action):
    """A move by hand or, for a planner, its next backup."""
    return run.step(None if run.algorithm.plans else action)
