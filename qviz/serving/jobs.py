"""Experiments on a shared server: limited in size, and run in the queue for heavy work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from uuid import uuid4

from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, ExperimentSpec
from qviz.experiment.paths import TABLES_KEPT
from qviz.experiment.plan import Experiment
from qviz.experiment.results import Results
from qviz.experiment.runner import piece_by_piece
from qviz.serving.job_queue import Task

MOST_WORK = 2_000_000  # Episodes in all; each counts as many times as its algorithm's cost.
UNCOMPILED_EPISODE = 200
MOST_SEEDS = 1000
MOST_CONTENDERS = 150
MOST_SECONDS = 60  # Episode lengths are not known in advance, so time is limited too.

_classics: dict[str, "Job"] = {}
_classics_lock = Lock()


class TooBigError(InputError):
    """More than the page takes on. The command line has no such limit."""


class Job:
    """One queued experiment. When it ends, either `results` or `task.failure` is set."""

    def __init__(
        self,
        spec: ExperimentSpec,
        is_wanted: Callable[[], bool] = lambda: True,
        classic: str | None = None,
    ) -> None:
        self.spec, self.experiment = spec, spec.plan()
        _check_size(self.experiment)
        self.results: Results | None = None
        self.episodes_done = 0
        self.id, self.classic = uuid4().hex, classic
        work = partial(piece_by_piece, self.experiment, self.experiment.samples, TABLES_KEPT)
        self.task = Task(work, self._handle, is_wanted)

    def cancel(self) -> None:
        """Stop, unless other visitors may be waiting for it too."""
        if self.classic is None:
            self.task.cancel()

    def _handle(self, item: int | Results, seconds: float) -> None:
        if isinstance(item, Results):
            self.results = replace(item, experiment=self.experiment)
            return
        self.episodes_done += item
        if seconds > MOST_SECONDS:
            raise TooBigError(
                f"Its episodes are so long that it was stopped after {MOST_SECONDS} seconds, "
                f"{self.episodes_done / self.experiment.rows:.0%} of the way. A lower time limit "
                "would help."
            )


def classic_job(name: str) -> Job:
    """A classic is run once, and every visitor reads the same results."""
    with _classics_lock:
        if name not in _classics or _classics[name].task.failure:
            _classics[name] = Job(CLASSICS[name].spec, classic=name)
        return _classics[name]


def _check_size(experiment: Experiment) -> None:
    entries = experiment.world.mdp.reward[..., 0].size
    per_episode = sum(
        c.algorithm.rule.cost(c.settings, entries) if c.algorithm.compiles else UNCOMPILED_EPISODE
        for c in experiment.contenders
    )
    work = per_episode * len(experiment.seeds) * experiment.episodes
    planned = (
        " (counting planning, traces and networks at their cost)" if work > experiment.rows else ""
    )
    for size, most, what in (
        (work, MOST_WORK, f"episodes in all{planned}"),
        (len(experiment.seeds), MOST_SEEDS, "seeds"),
        (len(experiment.contenders), MOST_CONTENDERS, "contenders"),
    ):
        if size > most:
            raise TooBigError(f"That is {size:,} {what}, and this page runs up to {most:,}.")
