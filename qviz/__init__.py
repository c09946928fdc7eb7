"""qviz: watch Q-learning run, one explained update at a time."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from qviz.agent.check import check
from qviz.errors import InputError
from qviz.exact import Solution, UnboundedError, solve
from qviz.experiment import compare
from qviz.run import Run, Step
from qviz.saved import link_to, open_run, open_runs, save_run
from qviz.worlds import World, load_world, parse_world, to_gymnasium, world_from_arrays, world_text

if TYPE_CHECKING:
    from qviz.notebook.widget import Lab as Lab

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
    "world_from_arrays",
    "world_text",
]


def __getattr__(name: str) -> object:
    """`qviz.Lab` needs an extra, so it is imported only when it is asked for."""
    if name != "Lab":
        raise AttributeError(f"module 'qviz' has no attribute {name!r}")
    if not find_spec("anywidget"):
        raise ImportError(
            "qviz.Lab needs the notebook extra. Install it with: pip install anywidget"
        )
    from qviz.notebook.widget import Lab

    return Lab
