"""What an experiment found."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from qviz.exact import try_to_solve
from qviz.experiment.plan import Contender, Experiment
from qviz.rl.mdp import Bools, Floats, Ints
from qviz.run.episodes import EPISODE_TYPES, episode_columns
from qviz.run.tables import as_data_frame
from qviz.settings import written
from qviz.worlds import World

if TYPE_CHECKING:
    import pandas as pd

MOST_WALKED = 30  # Enough seeds to tell which greedy path is typical.
MOST_STEPS_PLOTTED = 100
BYTES_FOR_ARROWS = 6_000_000  # With many contenders in a large world, fewer seeds' are kept.


@dataclass(frozen=True, eq=False)
class Trials:
    """One contender's runs. The first axis of every array is the seed."""

    contender: Contender
    episodes: Mapping[str, NDArray[Any]]  # Each of EPISODE_TYPES, for every episode.
    samples: tuple[int, ...]  # The episodes after which the exact measures were taken.
    exact: Mapping[str, Floats]  # Those that were asked for. NaN where values are unbounded.
    # What the first few seeds ended with.
    arrows: Bools
    q: Floats
    values: Floats
    visits: Ints
    common_steps: int = 0  # How many steps every run of every contender has taken.

    @cached_property
    def world(self) -> World:
        """The world as it was when the runs ended, or the middle one if that differs."""
        return self.contender.world.at_step(int(np.median(self.episodes["steps"].sum(axis=1))))

    def measured(self, name: str) -> tuple[Ints, Floats]:
        """The episodes, or steps, at which a measure was taken, and each seed's values."""
        if name == "total_reward":
            return self._total_rewards()
        if name in self.exact:
            return np.array(self.samples), self.exact[name]
        values = self._wrong_first_moves() if name == "first_move" else self.episodes[name]
        return np.arange(1, values.shape[1] + 1), values.astype(np.float64, copy=False)

    def _total_rewards(self) -> tuple[Ints, Floats]:
        """The reward of the episodes that were finished by each of some steps."""
        ends, totals = (self.episodes[name].cumsum(axis=1) for name in ("steps", "return"))
        # Where every episode is as long as the next, the totals are exact only at their ends.
        length = int(np.gcd.reduce(ends[ends <= self.common_steps], initial=self.common_steps))
        lengths = self.common_steps // length
        steps = (
            np.unique(np.linspace(0, lengths, MOST_STEPS_PLOTTED + 1).round()).astype(int) * length
        )
        finished = np.array([own.searchsorted(steps, side="right") for own in ends])
        return steps, np.take_along_axis(np.pad(totals, ((0, 0), (1, 0))), finished, axis=1)

    def _wrong_first_moves(self) -> Floats:
        moves = self.episodes["first_move"]
        solution = try_to_solve(self.world, self.contender.settings.gamma)[0]
        return (
            100.0 * ~solution.optimal.ravel()[moves] if solution else np.full(moves.shape, np.nan)
        )


@dataclass(frozen=True, eq=False)
class Results:
    experiment: Experiment
    trials: tuple[Trials, ...]

    @classmethod
    def blank(
        cls,
        experiment: Experiment,
        samples: tuple[int, ...],
        measures: Collection[str],
        tables: int = 0,
    ) -> Self:
        """Results for a runner to fill in, with the final tables of the first `tables` seeds."""
        seeds, table = len(experiment.seeds), experiment.world.offered.shape

        def blank(contender: Contender) -> Trials:
            shape, q = (seeds, experiment.episodes), np.zeros((min(tables, seeds), *table))
            episodes = {name: np.empty(shape, kind) for name, kind in EPISODE_TYPES.items()}
            exact = {name: np.full((seeds, len(samples)), np.nan) for name in measures}
            arrows = np.empty((seeds_walked(experiment), *table), np.bool_)
            visits = np.zeros(q.shape, np.int64)
            return Trials(
                contender, episodes, samples, exact, arrows, q, np.zeros(q.shape[:2]), visits
            )

        return cls(experiment, tuple(map(blank, experiment.contenders)))

    def finished(self) -> Self:
        """The results, once a runner has filled them in."""
        steps = min(int(trials.episodes["steps"].sum(axis=1).min()) for trials in self.trials)
        return replace(self, trials=tuple(replace(t, common_steps=steps) for t in self.trials))

    def table(self, exact: bool) -> "pd.DataFrame":
        """A row for each episode of each seed of each contender."""
        import pandas as pd

        parts = [self._rows(trials, exact) for trials in self.trials]
        return pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]

    def _rows(self, trials: Trials, exact: bool) -> "pd.DataFrame":
        experiment, contender = self.experiment, trials.contender
        rows = as_data_frame(
            episode_columns(trials.episodes, experiment.seeds[0], contender.algorithm.name)
        )
        for name in experiment.sweeps:
            rows[name] = written(contender.swept).get(name, np.nan)
        for name, values in trials.exact.items() if exact else ():
            column = np.full((len(experiment.seeds), 1 + experiment.episodes), np.nan)
            column[:, trials.samples] = values
            rows[name] = column[:, 1:].ravel()
        return rows


def seeds_walked(experiment: Experiment) -> int:
    """How many seeds' final arrows are kept, from which to draw a typical path."""
    fitting = BYTES_FOR_ARROWS // _bytes_of_arrows(experiment)
    return min(MOST_WALKED, len(experiment.seeds), fitting)


def most_bytes(experiment: Experiment, measures: int) -> int:
    """The size of an experiment's results, with this many exact measures and no tables."""
    runs = len(experiment.contenders) * len(experiment.seeds)
    episodes = experiment.rows * sum(np.dtype(kind).itemsize for kind in EPISODE_TYPES.values())
    exact = runs * len(experiment.samples) * measures * np.dtype(np.float64).itemsize
    return episodes + exact + seeds_walked(experiment) * _bytes_of_arrows(experiment)


def _bytes_of_arrows(experiment: Experiment) -> int:
    """For one seed of every contender."""
    return len(experiment.contenders) * experiment.world.offered.size
