"""Learning curves: a measure against episodes, with a band for each contender."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil

import numpy as np

from qviz.exact import start_value, try_to_solve
from qviz.experiment import Experiment, Trials
from qviz.experiment.statistics import MEASURES
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.labels import contender_name, styles
from qviz.figures.comparison.layout import axis, banded, chart, line_with_band
from qviz.figures.numbers import group_means, plain
from qviz.figures.traces import lines
from qviz.worlds import World

MOST_POINTS = 100
OFF_CHART_SHARE = 0.06  # The first episodes may run off the chart, to keep the rest readable.


def curves(experiment: Experiment, shown: Sequence[Trials], measure: str, palette: Palette) -> Json:
    traces, means = [], []
    for trials, look in zip(shown, styles(experiment, shown, palette), strict=True):
        episodes, values = trials.measured(measure)
        gap = ceil(len(episodes) / MOST_POINTS)
        ends, values = group_means(values, gap)
        name = contender_name(trials.contender)
        traces += line_with_band(name, episodes[ends - 1].tolist(), values, look)
        means.append(values.mean(axis=0))

    traces += truth_lines(experiment.world, shown, measure, [0, int(episodes[-1])], palette)

    title = banded("Episode" if gap == 1 else f"Episode, in groups of {gap:,}", len(values))
    yaxis = axis(MEASURES[measure].meaning, palette)
    if measure in ("return", "steps") and (span := _readable_span(np.array(means), measure)):
        yaxis["range"] = span
    return chart(
        traces,
        palette,
        xaxis=axis(title, palette, range=[0, int(episodes[-1]) * 1.02]),
        yaxis=yaxis,
    )


def truth_lines(
    world: World, shown: Sequence[Trials], measure: str, x: list[float], palette: Palette
) -> list[Json]:
    levels = _true_levels(world, shown, measure).items()
    return [
        lines(f"{name} {plain(level)}", palette.muted, 1.5, dash, x=x, y=[level, level])
        for (name, level), dash in zip(levels, cycle(("solid", "2px,3px", "6px,3px")))
    ]


def _true_levels(world: World, shown: Sequence[Trials], measure: str) -> dict[str, float]:
    """The exact values that the curves should converge to, by label."""
    levels: dict[str, float] = {}
    for contender in (trials.contender for trials in shown):
        settings, swept = contender.settings, contender.swept
        solution = try_to_solve(world, settings.gamma)[0]
        if not solution or measure not in ("greedy_value", "start_value"):
            continue
        at_gamma = f" at γ {plain(settings.gamma)}" if "gamma" in swept else ""
        truly = "the truth" if measure == "start_value" else "best possible"
        levels[f"{truly}{at_gamma}:"] = solution.start_value
        if (
            measure == "start_value"
            and contender.algorithm.rule.on_policy
            and settings.epsilon_decay == 1
        ):
            name = f"best with ε {plain(settings.epsilon)}{at_gamma}:"
            levels[name] = float(start_value(world, solution.soft_q(settings.epsilon)))
    return levels


def _readable_span(means: np.ndarray, measure: str) -> list[float] | None:
    """A range that leaves out the first episodes, if they would flatten all the others."""
    goodness = means * MEASURES[measure].better
    best, worst = goodness.max(), goodness[:, int(means.shape[1] * OFF_CHART_SHARE) :].min()
    reach = best - worst
    if reach == 0 or best - goodness.min() < 2 * reach:
        return None
    return sorted(np.array([worst - 0.6 * reach, best + 0.1 * reach]) * MEASURES[measure].better)
