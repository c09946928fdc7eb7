"""The truth that learning is measured against, worked out from the world's own table."""

from qviz.exact.evaluation import UnboundedError, greedy_actions, greedy_value
from qviz.exact.solution import Solution, solve, start_value, truth

__all__ = [
    "Solution",
    "UnboundedError",
    "greedy_actions",
    "greedy_value",
    "solve",
    "start_value",
    "truth",
]
