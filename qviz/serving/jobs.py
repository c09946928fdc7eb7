"""Experiments on a shared server: limited in size, and run in the queue for heavy work."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from threading import Lock

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, ExperimentSpec
from qviz.experiment.measures import EXACT_MEASURES
from qviz.experiment.plan import Experiment
from qviz.experiment.results import Results, most_bytes
from qviz.experiment.runner import piece_by_piece
from qviz.run.engine import engine_of
from qviz.serving.job_queue import Task

MOST_WORK = 2_000_000  # Episodes in all; each counts as many times as its algorithm's cost.
UNCOMPILED_EPISODE = 200
MOST_SEEDS = 1000
MOST_CONTENDERS = 150
MOST_MEGABYTES = 64
MOST_SECONDS = 60  # Episode lengths are not known in advance, so time is limited too.
QUICK_WORK, QUICK_RUNS = 200_000, 1000  # Every classic is within these.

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
        measure: str | None = None,
        is_urgent: bool = False,
        classic: str | None = None,
    ) -> None:
        """Given the `measure` on show ("" for none), it leaves out others that would slow it."""
        self.spec, self.experiment = spec, spec.plan()
        _check_size(self.experiment)
        self.results: Results | None = None
        self.episodes_done, self.classic, self._is_wanted = 0, classic, is_wanted
        self._measures = _worth_taking(self.experiment, measure, is_urgent)
        self._whole: Job | None = None
        work = partial(piece_by_piece, self.experiment, self._measures)
        self.task = Task(work, self._handle, is_wanted, is_urgent)

    def has(self, measure: str) -> bool:
        return measure in self._measures or measure not in EXACT_MEASURES

    def whole_results(self) -> Results:
        """The results with every exact measure. If some were left out, it waits for a new job."""
        if self._measures != EXACT_MEASURES:
            job = self._whole = self._whole or Job(self.spec, self._is_wanted)
            job.task.wait()
            self._whole = None
            if job.task.failure:
                raise InputError(str(job.task.failure))
            self.results, self._measures = job.results, EXACT_MEASURES
        assert self.results
        return self.results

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


def is_quick(experiment: Experiment) -> bool:
    """Whether it is about as small as a classic."""
    runs = len(experiment.contenders) * len(experiment.seeds)
    return _work(experiment) <= QUICK_WORK and runs <= QUICK_RUNS


def get_ready_for(experiment: Experiment) -> None:
    """Start a worker and compile these algorithms there, so that an urgent job need not wait."""
    Task(partial(_compiling, experiment.algorithms), lambda *_: None, lambda: True)


def _compiling(algorithms: list[Algorithm]) -> Iterator[None]:
    for algorithm in algorithms:
        engine_of(algorithm).compile()
        yield


def _worth_taking(experiment: Experiment, measure: str | None, is_urgent: bool) -> tuple[str, ...]:
    """With compiled training, the exact measures take longest, and the greedy policy's most."""
    if measure is None or not all(algorithm.compiles for algorithm in experiment.algorithms):
        return EXACT_MEASURES
    left_out = set(EXACT_MEASURES if is_urgent else ["greedy_value"]) - {measure}
    return tuple(name for name in EXACT_MEASURES if name not in left_out)


def _work(experiment: Experiment) -> int:
    blank = np.zeros((1, len(experiment.world.actions)))
    costs = (
        c.algorithm.rule.cost(c.settings, c.algorithm.rule.remember(blank))
        if c.algorithm.compiles
        else UNCOMPILED_EPISODE
        for c in experiment.contenders
    )
    return sum(costs) * len(experiment.seeds) * experiment.episodes


def _check_size(experiment: Experiment) -> None:
    work, megabytes = _work(experiment), ceil(most_bytes(experiment, len(EXACT_MEASURES)) / 1e6)
    planned = (
        " (counting planning, traces and networks at their cost)" if work > experiment.rows else ""
    )
    for size, most, what in (
        (work, MOST_WORK, f"episodes in all{planned}"),
        (len(experiment.seeds), MOST_SEEDS, "seeds"),
        (len(experiment.contenders), MOST_CONTENDERS, "contenders"),
        (megabytes, MOST_MEGABYTES, "MB of results"),
    ):
        if size > most:
            raise TooBigError(f"That is {size:,} {what}, and this page runs up to {most:,}.")
