"""qviz: watch Q-learning run, one explained update at a time."""

from qviz.errors import InputError
from qviz.exact import Solution, UnboundedError, solve
from qviz.experiment import compare
from qviz.run import Run, Step
from qviz.worlds import World, load_world, parse_world

__all__ = [
    "InputError",
    "Run",
    "Solution",
    "Step",
    "UnboundedError",
    "World",
    "compare",
    "load_world",
    "parse_world",
    "solve",
]
