"""The measures that contenders are compared by, and their means over seeds."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

import numpy as np

from qviz.exact.reachability import is_endless
from qviz.experiment.measures import EXACT_MEASURES
from qviz.experiment.plan import Experiment
from qviz.experiment.results import Results, Trials
from qviz.rl.mdp import Floats
from qviz.worlds import GraphWorld, World


class Measure(NamedTuple):
    title: str
    meaning: str
    better: int  # +1: higher is better. −1: lower is better. 0: nearer the exact value is better.


MEASURES: Mapping[str, Measure] = {
    "return": Measure("Return", "Sum of rewards in an episode", +1),
    "steps": Measure("Steps", "Steps in an episode", -1),
    "total_reward": Measure("Total reward", "Reward of all the episodes finished so far", +1),
    "first_move": Measure("First move", "Episodes that begin with a wrong move, %", -1),
    "greedy_value": Measure("Greedy policy", "Exact value of following the arrows", +1),
    "start_value": Measure("Start value", "What the table says the start is worth", 0),
    "error": Measure("Error", "Largest error against the exact values", -1),
    "rms_error": Measure("RMS error", "RMS error against the values that it is heading for", -1),
}


def measures_for(experiment: Experiment) -> list[str]:
    """Episodes say little where the world changes or never ends. A graph's first move says much."""
    world, evaluates = experiment.world, [each.evaluates for each in experiment.algorithms]
    is_graph = isinstance(world, GraphWorld)
    suits = {
        "total_reward": _is_timed_in_steps(world),
        "first_move": is_graph and not any(evaluates),
        "greedy_value": not all(evaluates),
        "rms_error": is_graph or any(evaluates),
    }
    return [name for name in MEASURES if suits.get(name, True)]


def _is_timed_in_steps(world: World) -> bool:
    return bool(world.changes) or is_endless(world)


def mean_and_margin(values: Floats) -> tuple[Floats, Floats]:
    """The mean over seeds, and half the width of its 95% interval (Student's t; 0 for one seed)."""
    # Squares of huge values would overflow. Scaling by a power of two changes no digit.
    _, power = np.frexp(np.abs(values).max(axis=0))
    seeds, scaled = len(values), np.ldexp(values, -power)
    mean = np.ldexp(scaled.mean(axis=0), power)
    if seeds == 1:
        return mean, np.zeros_like(mean)
    from scipy.special import stdtrit  # Slow to import, and most commands never need it.

    margin = stdtrit(seeds - 1, 0.975) * scaled.std(axis=0, ddof=1) / np.sqrt(seeds)
    with np.errstate(over="ignore"):
        return mean, np.ldexp(margin, power)


def default_measure(results: Results) -> str:
    """The measure to show first. It is usually return, or steps if every return was the same."""
    if _is_timed_in_steps(results.experiment.world):
        return "total_reward"
    returns = (trials.measured("return")[1] for trials in results.trials)
    extremes = {extreme for each in returns for extreme in (each.min(), each.max())}
    return "return" if len(extremes) > 1 else "steps"


def scores(trials: Trials, measure: str) -> dict[str, Floats]:
    """One or two summaries of a measure, each with a number per seed. Ranking uses the first."""
    _, values = trials.measured(measure)
    if measure == "total_reward":
        return {f"By step {trials.common_steps:,}": values[:, -1]}
    if measure in EXACT_MEASURES:
        return {"At the end": values[:, -1]}
    last = ceil(values.shape[1] / 5)
    return {"All episodes": values.mean(axis=1), f"Last {last:,}": values[:, -last:].mean(axis=1)}


def score(trials: Trials, measure: str) -> Floats:
    return next(iter(scores(trials, measure).values()))


def goodness(trials: Trials, measure: str) -> Floats:
    """Each seed's score, transformed so that higher is better. −inf if it cannot be judged."""
    values, better = score(trials, measure), MEASURES[measure].better
    if better:
        values = values * better
    else:
        solution = trials.contender.algorithm.truth(trials.world, trials.contender.settings)[0]
        values = -np.abs(values - (solution.start_value if solution else np.nan))
    return np.where(np.isnan(values), -np.inf, values)


def mean_goodness(trials: Trials, measure: str) -> float:
    values = goodness(trials, measure)
    return float((values / len(values)).sum())  # Adding first could overflow.
