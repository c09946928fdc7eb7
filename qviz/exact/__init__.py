"""The truth that learning is measured against, worked out from the world's own table."""

from qviz.exact.evaluation import greedy_actions, greedy_value
from qviz.exact.solution import Solution, UnboundedError, solve, start_value, truth

__all__ = [
    "Solution",
    "UnboundedError",
    "greedy_actions",
    "greedy_value",
    "solve",
    "start_value",
    "truth",
]
