"""Learning curves: a measure against episodes, with a band for each contender."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from qviz.exact import start_value, try_to_solve
from qviz.experiment import Experiment, Trials
from qviz.experiment.statistics import MEASURES, mean_and_margin
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.bands import Line, band_chart
from qviz.figures.comparison.labels import contender_name, styles
from qviz.figures.comparison.layout import axis, banded
from qviz.figures.comparison.scale import extent, first_points, returns_worth_showing
from qviz.figures.numbers import group_means, plain
from qviz.worlds import World

MOST_UNGROUPED = 200
MOST_GROUPS = 100


def curves(experiment: Experiment, shown: Sequence[Trials], measure: str, palette: Palette) -> Json:
    drawn = []
    for trials, look in zip(shown, styles(experiment, shown, palette), strict=True):
        episodes, values = trials.measured(measure)
        gap = ceil(len(episodes) / MOST_GROUPS) if len(episodes) > MOST_UNGROUPED else 1
        ends, values = group_means(values, gap)
        drawn.append(Line(contender_name(trials.contender), look, *mean_and_margin(values)))

    means, last = np.array([line.mean for line in drawn]), experiment.episodes
    across = banded("Episode" if gap == 1 else f"Episode, in groups of {gap:,}", len(values))
    return band_chart(
        drawn,
        true_levels(experiment.world, shown, measure),
        measure,
        palette,
        x=episodes[ends - 1].tolist(),
        xaxis=axis(across, palette, range=[-0.01 * last, 1.02 * last]),
        title=MEASURES[measure].meaning,
        span=returns_worth_showing(means) if measure == "return" else extent(means),
        settled_from=first_points(len(ends)),
    )


def true_levels(world: World, shown: Sequence[Trials], measure: str) -> dict[str, float]:
    """The exact values that the curves should converge to, by label."""
    if measure == "steps":
        return _shortest_way(world)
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


def _shortest_way(world: World) -> dict[str, float]:
    """With no chance, and a cost of 1 for every step, the best return counts the fewest steps."""
    mdp = world.mdp
    chances, rewards = mdp.probability[world.standable], mdp.reward[world.standable]
    certain = mdp.start.max() == 1 and (chances[chances > 0] == 1).all()
    solution = (
        try_to_solve(world, 1.0)[0] if certain and (rewards[chances > 0] == -1).all() else None
    )
    return {"the shortest way:": -solution.start_value} if solution else {}
