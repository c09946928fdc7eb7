"""Many runs at once: algorithms and settings against each other, over many seeds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from qviz.algorithms import DEFAULT_ALGORITHM
from qviz.doubts import warn_of
from qviz.experiment.plan import Contender, Experiment, plan
from qviz.experiment.results import Results, Trials
from qviz.experiment.runner import run_experiment
from qviz.worlds import DEFAULT_WORLD, WorldLike

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Contender", "Experiment", "Results", "Trials", "compare", "plan", "run_experiment"]


def compare(
    world: WorldLike = DEFAULT_WORLD,
    algorithms: str | Iterable[str] = DEFAULT_ALGORITHM,
    seeds: int = 30,
    episodes: int = 500,
    exact: bool = False,
    **settings: Any,
) -> "pd.DataFrame":
    """Train each algorithm with each seed, on every core, and give a row for each episode.

    A setting given as a list is swept, and gets a column. With `exact`, about forty of the episodes
    are also measured against the exact solution.
    """
    experiment = plan(world, algorithms, seeds, episodes, **settings)
    warn_of(experiment.doubts)
    return run_experiment(experiment, experiment.samples if exact else ()).table(exact)
