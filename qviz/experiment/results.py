"""What an experiment found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from qviz.experiment.plan import Contender, Experiment
from qviz.rl.mdp import Floats, Ints
from qviz.run.episodes import episode_columns, logged
from qviz.run.tables import as_data_frame
from qviz.settings import written

if TYPE_CHECKING:
    import pandas as pd

EXACT_MEASURES = ("greedy_value", "start_value", "error", "optimal_arrows")


@dataclass(frozen=True, eq=False)
class Trials:
    """One contender's runs. The first axis of every array is the seed."""

    contender: Contender
    logs: Floats
    samples: tuple[int, ...]  # The episodes after which the exact measures were taken.
    exact: Mapping[str, Floats]  # NaN where values are unbounded.
    # The final tables, for as many of the first seeds as were asked for.
    q: Floats
    visits: Ints

    def measured(self, name: str) -> tuple[Ints, Floats]:
        """The episodes that have this measure, and its value after each, for every seed."""
        if name in EXACT_MEASURES:
            return np.array(self.samples), self.exact[name]
        return np.arange(1, self.logs.shape[1] + 1), logged(self.logs, name)


@dataclass(frozen=True, eq=False)
class Results:
    experiment: Experiment
    trials: tuple[Trials, ...]

    def table(self, exact: bool) -> "pd.DataFrame":
        """A row for each episode of each seed of each contender."""
        import pandas as pd

        return pd.concat([self._rows(trials, exact) for trials in self.trials], ignore_index=True)

    def _rows(self, trials: Trials, exact: bool) -> "pd.DataFrame":
        experiment, contender = self.experiment, trials.contender
        rows = as_data_frame(
            episode_columns(trials.logs, experiment.seeds[0], contender.algorithm.name)
        )
        for name in experiment.sweeps:
            rows[name] = written(contender.swept).get(name, np.nan)
        for name in EXACT_MEASURES if exact else ():
            column = np.full((len(experiment.seeds), 1 + experiment.episodes), np.nan)
            column[:, trials.samples] = trials.exact[name]
            rows[name] = column[:, 1:].ravel()
        return rows
