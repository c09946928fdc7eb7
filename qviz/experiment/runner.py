"""Runs an experiment's seeds in batches, on threads: the compiled loop releases the GIL."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from itertools import chain
from threading import Event

import numpy as np

from qviz.exact import greedy_value, start_value, try_to_solve
from qviz.experiment.plan import Contender, Experiment
from qviz.experiment.results import EXACT_MEASURES, Results, Trials
from qviz.rl.loop import EPISODE_COLUMNS
from qviz.rl.mdp import Floats
from qviz.run.engine import engine_of
from qviz.run.learner import Learner
from qviz.run.timeline import NO_LIMIT
from qviz.worlds import World

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORTH_COMPILING = 2000  # Episodes. Fewer often finish in Python before compiling would.
MOST_SEEDS_PER_BATCH = 25
MOST_ENTRIES_PER_BATCH = 250_000  # Of the tables that are evaluated together.

Watcher = Callable[[int], object]


def run_experiment(
    experiment: Experiment,
    samples: tuple[int, ...] = (),
    tables: int = 0,
    watch: Watcher = lambda episodes: None,
    cores: int = CORES,
) -> Results:
    """Run an experiment, measuring against the exact solution after each `samples` episode.

    The final Q-tables of the first `tables` seeds are kept.

    `watch` is called many times a second with the number of newly finished episodes. It can stop
    the work by raising an exception.
    """
    results, batches = _prepare(experiment, samples, tables, cores)
    stopping = Event()

    def run(batch: Iterator[int]) -> None:
        for episodes in batch:
            if stopping.is_set():
                raise CancelledError
            watch(episodes)

    # Uncompiled code holds the GIL, so threads would only slow it down.
    if cores == 1 or not all(algorithm.compiles for algorithm in experiment.algorithms):
        run(chain(*batches))
        return results
    with ThreadPoolExecutor(cores) as pool:
        try:
            for done in as_completed([pool.submit(run, batch) for batch in batches]):
                done.result()
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
    return results


def piece_by_piece(
    experiment: Experiment, samples: tuple[int, ...], tables: int
) -> Iterator[int | Results]:
    """`run_experiment` on one core: yields counts of finished episodes, then the results."""
    results, batches = _prepare(experiment, samples, tables, cores=1)
    yield from chain(*batches)
    yield results


def _prepare(
    experiment: Experiment, samples: tuple[int, ...], tables: int, cores: int
) -> tuple[Results, list[Iterator[int]]]:
    """Blank results, and the batches that fill them in as they are run through."""
    if experiment.rows >= WORTH_COMPILING:
        for algorithm in experiment.algorithms:
            engine_of(algorithm).compile()
    trials = tuple(_blank(experiment, each, samples, tables) for each in experiment.contenders)
    groups = list(_batches(experiment, samples, cores))
    batches = [_run_batch(experiment, each, seeds) for each in trials for seeds in groups]
    return Results(experiment, trials), batches


def _blank(
    experiment: Experiment, contender: Contender, samples: tuple[int, ...], tables: int
) -> Trials:
    seeds = len(experiment.seeds)
    logs = np.zeros((seeds, experiment.episodes, len(EPISODE_COLUMNS)))
    exact = {name: np.full((seeds, len(samples)), np.nan) for name in EXACT_MEASURES}
    q = np.zeros((min(tables, seeds), *experiment.world.mdp.reward.shape[:2]))
    return Trials(contender, logs, samples, exact, q, np.zeros(q.shape, dtype=np.int64))


def _batches(experiment: Experiment, samples: tuple[int, ...], cores: int) -> Iterator[range]:
    """Ranges of seed indices, small enough to keep every core busy and memory low."""
    seeds, entries = len(experiment.seeds), experiment.world.mdp.reward[..., 0].size
    fitting = MOST_ENTRIES_PER_BATCH // (entries * max(len(samples), 1))
    size = max(min(MOST_SEEDS_PER_BATCH, fitting, seeds // (4 * cores)), 1)
    return (range(first, min(first + size, seeds)) for first in range(0, seeds, size))


def _run_batch(experiment: Experiment, trials: Trials, batch: range) -> Iterator[int]:
    world, contender = experiment.world, trials.contender
    sampled = np.zeros((len(batch), len(trials.samples), *trials.q.shape[1:]))
    for index, tables in zip(batch, sampled, strict=True):
        settings = contender.settings._replace(seed=experiment.seeds[index])
        learner = Learner.begin(contender.algorithm, world, settings)
        for episode, table in zip(trials.samples, tables, strict=True):
            yield from _train(learner, trials.logs[index], episode)
            table[:] = learner.table
        yield from _train(learner, trials.logs[index], experiment.episodes)
        if index < len(trials.q):
            trials.q[index], trials.visits[index] = learner.table, learner.memory.visits
    if trials.samples:
        for name, values in exact_measures(world, sampled, contender.settings.gamma).items():
            trials.exact[name][batch] = values


def _train(learner: Learner, log: Floats, last_episode: int) -> Iterator[int]:
    while (before := learner.at.episodes) < last_episode:
        learner.advance(log, NO_LIMIT, last_episode)
        yield learner.at.episodes - before


def exact_measures(world: World, q: Floats, gamma: float) -> dict[str, Floats]:
    measures = {"greedy_value": greedy_value(world, q, gamma), "start_value": start_value(world, q)}
    if solution := try_to_solve(world, gamma)[0]:
        measures |= {"error": solution.error(q), "optimal_arrows": solution.optimal_arrows(q)}
    return measures
