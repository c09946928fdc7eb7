"""Runs an experiment's seeds in batches, on threads: the compiled loop releases the GIL."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from itertools import chain
from threading import Event

import numpy as np

from qviz.exact import greedy_actions, try_to_solve
from qviz.experiment.measures import EXACT_MEASURES, NEED_A_SOLUTION, Mapper, Snapshots, measuring
from qviz.experiment.plan import Experiment
from qviz.experiment.results import Results, Trials
from qviz.rl.loop import EPISODE_COLUMNS
from qviz.rl.mdp import Floats
from qviz.run.engine import engine_of
from qviz.run.episodes import EPISODE_TYPES, logged
from qviz.run.learner import Learner
from qviz.run.timeline import NO_LIMIT
from qviz.worlds import World

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORTH_COMPILING = 100_000  # Episodes × states. Less often ends in Python before compiling would.
MOST_SEEDS_PER_BATCH = 25
MOST_NUMBERS_PER_BATCH = 250_000  # In its logs and its sampled tables.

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
    results = Results.blank(experiment, samples, EXACT_MEASURES if samples else (), tables)
    for _ in _getting_ready(results):  # On this thread, where Ctrl+C can interrupt it.
        watch(0)
    work, stopping = list(_batches(results, cores)), Event()

    def run(batch: Iterator[int]) -> None:
        for episodes in batch:
            if stopping.is_set():
                raise CancelledError
            watch(episodes)

    # Uncompiled code holds the GIL, so threads would only slow it down.
    if cores == 1 or not all(algorithm.compiles for algorithm in experiment.algorithms):
        run(chain.from_iterable(_run_batch(results, *batch) for batch in work))
        return results.finished()
    with ThreadPoolExecutor(cores) as pool, ThreadPoolExecutor(cores) as spare:
        # With too few batches for every core, each spreads its measuring over the cores.
        mapper: Mapper = spare.map if len(work) < cores else map
        try:
            begun = [pool.submit(run, _run_batch(results, *batch, mapper)) for batch in work]
            for done in as_completed(begun):
                done.result()
        finally:
            stopping.set()
            for each in (spare, pool):
                each.shutdown(cancel_futures=True)
    return results.finished()


def piece_by_piece(experiment: Experiment, measures: Collection[str]) -> Iterator[int | Results]:
    """Run an experiment on one core. It yields counts of finished episodes, then the results."""
    results = Results.blank(experiment, experiment.samples if measures else (), measures)
    yield from _getting_ready(results)
    for batch in _batches(results, cores=1):
        yield from _run_batch(results, *batch)
    yield results.finished()


def _getting_ready(results: Results) -> Iterator[int]:
    experiment = results.experiment
    is_long = experiment.rows * len(experiment.world.standable) >= WORTH_COMPILING
    for algorithm in experiment.algorithms if is_long else ():
        engine_of(algorithm).compile()
        yield 0
    if NEED_A_SOLUTION & results.trials[0].exact.keys():
        for world, gamma in {(each.world, each.settings.gamma) for each in experiment.contenders}:
            try_to_solve(world, gamma)
            yield 0


def _batches(results: Results, cores: int) -> Iterator[tuple[Trials, range]]:
    """Ranges of seed indices, small enough to keep every core busy and memory low."""
    experiment, samples = results.experiment, len(results.trials[0].samples)
    seeds, entries = len(experiment.seeds), experiment.world.offered.size
    numbers = entries * max(samples, 1) + experiment.episodes * len(EPISODE_COLUMNS)
    for_each_core = seeds * len(results.trials) // (2 * cores)
    size = max(min(MOST_SEEDS_PER_BATCH, MOST_NUMBERS_PER_BATCH // numbers, for_each_core), 1)
    for trials in results.trials:
        for first in range(0, seeds, size):
            yield trials, range(first, min(first + size, seeds))


def _run_batch(
    results: Results, trials: Trials, batch: range, mapper: Mapper = map
) -> Iterator[int]:
    experiment, contender, rng = results.experiment, trials.contender, None
    logs = np.empty((len(batch), experiment.episodes, len(EPISODE_COLUMNS)))
    sampled = np.empty((len(batch), len(trials.samples), *trials.q.shape[1:]))
    arrows = np.empty_like(sampled) if contender.algorithm.is_by_state else sampled
    values = np.empty(sampled.shape[:-1])
    worlds: list[World] = []  # The one that each sampled table is in.
    for row, (index, log) in enumerate(zip(batch, logs, strict=True)):
        settings = contender.settings._replace(seed=experiment.seeds[index])
        learner = Learner.begin(contender.algorithm, contender.world, settings, spare=rng)
        for sample, episode in enumerate(trials.samples):
            yield from _train(learner, log, episode)
            sampled[row, sample] = q = learner.q[:]
            if arrows is not sampled:
                arrows[row, sample], values[row, sample] = learner.arrows(q), learner.values(q)
            worlds.append(learner.world)
        yield from _train(learner, log, experiment.episodes)
        if index < len(trials.arrows):
            trials.arrows[index] = greedy_actions(learner.arrows(learner.q[:]))
        if index < len(trials.q):
            trials.q[index], trials.visits[index] = learner.q[:], learner.memory.visits
            trials.values[index] = learner.values(learner.q[:])
        rng = learner.rng

    rows = slice(batch.start, batch.stop)
    for name in EPISODE_TYPES:
        trials.episodes[name][rows] = logged(logs, name)
    for world in dict.fromkeys(worlds):
        own = np.array([each == world for each in worlds]).reshape(sampled.shape[:2])
        found = {name: each[rows][own] for name, each in trials.exact.items()}
        q = sampled[own]
        taken = (
            Snapshots(q, q, q.max(axis=-1))
            if arrows is sampled
            else Snapshots(q, arrows[own], values[own])
        )
        for _ in measuring(contender.algorithm, world, contender.settings, taken, found, mapper):
            yield 0
        for name, each in found.items():
            trials.exact[name][rows][own] = each


def _train(learner: Learner, log: Floats, last_episode: int) -> Iterator[int]:
    while (before := learner.at.episodes) < last_episode:
        learner.advance(log, NO_LIMIT, last_episode)
        yield learner.at.episodes - before
