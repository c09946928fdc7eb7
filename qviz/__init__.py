"""qviz: watch Q-learning run, one explained update at a time."""

from qviz.agent.check import check
from qviz.errors import InputError
from qviz.exact import Solution, UnboundedError, solve
from qviz.experiment import compare
from qviz.run import Run, Step
from qviz.saved import link_to, open_run, open_runs, save_run
from qviz.worlds import World, load_world, parse_world, to_gymnasium, world_text

__all__ = [
    "InputError",
    "Run",
    "Solution",
    "Step",
    "UnboundedError",
    "World",
    "check",
    "compare",
    "link_to",
    "load_world",
    "open_run",
    "open_runs",
    "parse_world",
    "save_run",
    "solve",
    "to_gymnasium",
    "world_text",
]
