"""The exact values of qviz's worlds, which learning is measured against. See rl/planning."""

from qviz.exact.evaluation import greedy_actions, greedy_value
from qviz.exact.solution import Solution, UnboundedError, solve, try_to_solve

__all__ = [
    "Solution",
    "UnboundedError",
    "greedy_actions",
    "greedy_value",
    "solve",
    "try_to_solve",
]
