"""Learning curves: a measure against episodes or steps, with a band for each contender."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from qviz.exact import try_to_solve
from qviz.experiment import Experiment, Trials
from qviz.experiment.measures import heading_for
from qviz.experiment.statistics import MEASURES, mean_and_margin
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.bands import Line, band_chart
from qviz.figures.comparison.labels import contender_name, styles
from qviz.figures.comparison.layout import axis, banded
from qviz.figures.comparison.scale import extent, first_points, returns_worth_showing
from qviz.figures.numbers import describe_settings, group_means, plain
from qviz.figures.traces import as_typed
from qviz.settings import WORLD_SETTINGS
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

    means, last = np.array([line.mean for line in drawn]), int(episodes[-1])
    unit = "Step" if measure == "total_reward" else "Episode"
    across = banded(unit if gap == 1 else f"{unit}, in groups of {gap:,}", len(values))
    figure = band_chart(
        drawn,
        true_levels(shown, measure),
        measure,
        palette,
        x=episodes[ends - 1].tolist(),
        xaxis=axis(across, palette, range=[-0.01 * last, 1.02 * last]),
        title=_meaning(shown, measure),
        span=returns_worth_showing(means) if measure == "return" else extent(means),
        settled_from=first_points(len(ends)),
    )
    if unit == "Step":
        steps = [change.step for change in experiment.world.changes if change.step < last]
        _mark_changes(figure, steps, palette)
    return figure


def _meaning(shown: Sequence[Trials], measure: str) -> str:
    """Where there is one wrong way to begin, it is named."""
    world, wrong = shown[0].world, set()
    for trials in shown if measure == "first_move" else ():
        solution = try_to_solve(world, trials.contender.settings.gamma)[0]
        is_wrong = world.offered & ~solution.optimal if solution else world.offered
        wrong.add(tuple(is_wrong[world.mdp.start > 0].nonzero()[1].tolist()))
    if len(wrong) == 1 and len(actions := wrong.pop()) == 1 == np.count_nonzero(world.mdp.start):
        return f"Episodes that begin with “{as_typed(world.actions[actions[0]])}”, %"
    return MEASURES[measure].meaning


def _mark_changes(figure: Json, steps: list[int], palette: Palette) -> None:
    line = {"color": palette.muted, "width": 1.5, "dash": "3px,3px"}
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": line}
    words = {"text": " the world changes", "yref": "paper", "y": 1, "xanchor": "left"}
    figure["layout"]["shapes"] = [upright | {"x0": step, "x1": step} for step in steps]
    figure["layout"]["annotations"] = [words | {"x": x, "showarrow": False} for x in steps[:1]]


def true_levels(shown: Sequence[Trials], measure: str) -> dict[str, float]:
    """The exact values that the curves should converge to, by label."""
    if measure == "steps":
        return _shortest_way(shown[0].world) if len({t.world for t in shown}) == 1 else {}
    levels: dict[str, float] = {}
    for trials in shown if measure in ("greedy_value", "start_value") else ():
        world, contender = trials.world, trials.contender
        settings, swept = contender.settings, contender.swept
        algorithm, is_value = contender.algorithm, measure == "start_value"
        solution, _ = (
            algorithm.truth(world, settings) if is_value else try_to_solve(world, settings.gamma)
        )
        if not solution:
            continue
        named = describe_settings({n: swept[n] for n in swept if n in ("gamma", *WORLD_SETTINGS)})
        at = f" at {named}" if named else ""
        at += " in the end" * bool(world.changes)
        truly = "the truth" if is_value else "best possible"
        if is_value and algorithm.evaluates:
            truly = f"the {algorithm.policy(settings)} policy"
        levels[f"{truly}{at}:"] = solution.start_value
        if is_value and (aim := heading_for(algorithm, world, settings)) and aim is not solution:
            name = f"best with ε {plain(settings.epsilon)}{at}:"
            levels[name] = float(aim.q.max(axis=1) @ world.mdp.start)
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
