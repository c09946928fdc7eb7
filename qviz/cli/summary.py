"""What `qviz train` tells a person."""

import numpy as np

from qviz.cli.text_map import text_map
from qviz.exact import greedy_actions, truth
from qviz.exact.evaluation import horizon
from qviz.experiment import Experiment, Results, Trials
from qviz.figures.comparison.labels import contender_name
from qviz.figures.comparison.table import with_margin
from qviz.figures.numbers import exactly

LAST_EPISODES = 100


def summarise(results: Results) -> str:
    """Each contender's measures as means over the seeds, and a lone contender's map."""
    experiment, seeds = results.experiment, results.experiment.seeds
    which = f"seed {seeds[0]}"
    if len(seeds) > 1:
        which = f"seeds {seeds[0]} to {seeds[-1]} (± is a 95% interval)"
    blocks = [f"{experiment.world.name} after {experiment.episodes:,} episodes, {which}"]
    for trials in results.trials:
        settings = trials.contender.settings
        blocks.append(
            f"{contender_name(trials.contender)}\nα {settings.alpha}, γ {settings.gamma}, "
            f"ε {settings.epsilon}, decay {settings.epsilon_decay}"
        )
        if len(results.trials) == 1:
            values = np.where(trials.visits[0].any(axis=1), trials.q[0].max(axis=1), np.nan)
            blocks.append(text_map(experiment.world.grid, values, greedy_actions(trials.q[0])))
        measures = _measures(experiment, trials)
        width = max(map(len, measures))
        blocks.append("\n".join(f"  {name:{width}}  {text}" for name, text in measures.items()))
    return "\n\n".join(blocks)


def _measures(experiment: Experiment, trials: Trials) -> dict[str, str]:
    gamma, episodes = trials.contender.settings.gamma, experiment.episodes
    final = {name: values[:, -1] for name, values in trials.exact.items()}
    measures = {"Steps taken": with_margin(trials.measured("steps")[1].sum(axis=1))}
    if episodes:
        recent = trials.measured("return")[1][:, -LAST_EPISODES:].mean(axis=1)
        measures[f"Return, last {min(episodes, LAST_EPISODES)} episodes"] = with_margin(recent)
    cut_off = f" (over at most {horizon(experiment.world):,} steps)" if gamma == 1 else ""
    measures["Value of the greedy policy"] = with_margin(final["greedy_value"]) + cut_off

    solution, unbounded = truth(experiment.world, gamma)
    measures["Value of the best policy"] = exactly(solution.start_value) if solution else unbounded
    if solution:
        measures["Optimal arrows"] = f"{final['optimal_arrows'].mean():.0%}"
        measures["Largest error against Q*"] = with_margin(final["error"])
    return measures
