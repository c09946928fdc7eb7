"""What `qviz train` tells a person."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from qviz.cli.text_map import text_map
from qviz.exact import UnboundedError, greedy_actions, solve
from qviz.exact.evaluation import horizon
from qviz.figures.numbers import fixed
from qviz.run import Run

LAST_EPISODES = 100


def summarise(runs: Sequence[Run]) -> str:
    """The first run's map, then each measure as a mean over all the runs."""
    first = runs[0]
    world, settings, episodes = first.world, first.settings, first.finished_episodes
    values = np.where(first.visits.any(axis=1), first.q.max(axis=1), np.nan)
    lines = [
        f"{world.name}: {first.algorithm.title} after {episodes:,} episodes, seed {settings.seed}",
        f"α {settings.alpha}, γ {settings.gamma}, ε {settings.epsilon}, "
        f"decay {settings.epsilon_decay}",
        "",
        text_map(world.grid, values, greedy_actions(first.q)),
        "",
    ]
    if len(runs) > 1:
        lines.append(f"Means over {len(runs):,} seeds")

    measures = {"Steps taken": f"{fmean(run.steps for run in runs):,.0f}"}
    if episodes:
        recent = fmean(run.episode_column("return")[-LAST_EPISODES:].mean() for run in runs)
        measures[f"Return, last {min(episodes, LAST_EPISODES)} episodes"] = fixed(recent, 4)
    measures["Value of the greedy policy"] = fixed(fmean(run.greedy_value() for run in runs), 4) + (
        f" (over at most {horizon(world):,} steps)" if settings.gamma == 1 else ""
    )
    try:
        solution = solve(world, settings.gamma)
    except UnboundedError as error:
        measures["Value of the best policy"] = str(error)
    else:
        measures["Value of the best policy"] = fixed(solution.start_value, 4)
        measures["Optimal arrows"] = f"{fmean(solution.optimal_arrows(r.q) for r in runs):.0%}"
        measures["Largest error against Q*"] = fixed(fmean(solution.error(r.q) for r in runs), 4)

    width = max(map(len, measures))
    return "\n".join([*lines, *(f"{name:{width}}  {value}" for name, value in measures.items())])
