"""What `qviz train` and `qviz replay` tell a person."""

from collections.abc import Mapping, Sequence
from textwrap import fill

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.cli.text_map import text_map
from qviz.diagnosis.assessment import Assessment, Grade
from qviz.exact import greedy_actions
from qviz.exact.evaluation import horizon
from qviz.experiment import Experiment, Results, Trials
from qviz.experiment.measures import exact_measures
from qviz.figures.comparison.labels import MAIN_SETTINGS, contender_name
from qviz.figures.comparison.table import with_margin
from qviz.figures.numbers import describe_settings, exactly, percent
from qviz.figures.words.world_report import size_of
from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.settings import Settings
from qviz.run import Recipe, Run
from qviz.settings import SETTINGS
from qviz.worlds import World

LAST_EPISODES = 100
MOST_VERDICTS = 8  # Each can take a few seconds.
LINE_WIDTH = 100


def summarise(results: Results) -> str:
    """Each contender's measures, averaged over seeds, and its map if it is the only one."""
    experiment, seeds = results.experiment, results.experiment.seeds
    which = f"seed {seeds[0]}"
    if len(seeds) > 1:
        which = f"seeds {seeds[0]} to {seeds[-1]} (± is a 95% interval)"
    blocks = [_heading(experiment.world, experiment.algorithms, experiment.episodes, which)]
    for trials in results.trials:
        contender = trials.contender
        blocks.append(
            f"{contender_name(contender)}\n"
            + _main(experiment.world, contender.algorithm, contender.settings)
        )
        if len(results.trials) == 1:
            blocks.append(
                _learned_map(
                    _first_world(trials), trials.values[0], trials.arrows[0], trials.visits[0]
                )
            )
        steps, returns = (trials.measured(name)[1] for name in ("steps", "return"))
        final = {name: values[:, -1] for name, values in trials.exact.items()}
        problem = contender.algorithm, trials.world, contender.settings
        blocks.append(_measures(*problem, steps.sum(axis=1), returns, final))
        if len(results.trials) == 1 or (len(seeds) == 1 and len(results.trials) <= MOST_VERDICTS):
            blocks += _verdict(experiment, trials)
    return "\n\n".join(blocks)


def summarise_run(run: Run) -> str:
    """Like `summarise`, for a single run, which may be in the middle of an episode."""
    world, returns = run.world, run.episode_column("return")[None]
    blocks = (
        _heading(world, [run.algorithm], run.finished_episodes, f"seed {run.settings.seed}"),
        f"{run.algorithm.title}\n{_main(run.recipe.world, run.algorithm, run.settings)}",
        _learned_map(world, run.values, greedy_actions(run.arrows), run.visits),
        _measures(
            run.algorithm, world, run.settings, np.array([run.steps]), returns, exact_measures(run)
        ),
    )
    return "\n\n".join(blocks)


def _heading(world: World, algorithms: Sequence[Algorithm], episodes: int, seeds: str) -> str:
    done = f"{_episodes(episodes)}, {seeds}"
    if all(algorithm.plans for algorithm in algorithms):
        done = _episodes(episodes).replace("episode", "sweep")
    return f"{world.name} ({size_of(world)}) after {done}"


def _verdict(experiment: Experiment, trials: Trials) -> list[str]:
    """The diagnosis of the first seed, if it failed to learn. Only then is it trained again."""
    world, settings = experiment.world, trials.contender.settings
    if trials.contender.algorithm.is_by_state or (
        Assessment(_first_world(trials), trials.q[0], settings.gamma, exploring=0).grade
        > Grade.FAILING
    ):
        return []
    run = Run.from_recipe(Recipe(world, trials.contender.algorithm.name, settings)).branch()
    verdict = run.train(experiment.episodes).diagnose()
    if verdict.healthy:
        return []
    return [fill(f"Why isn't it learning? (Seed {settings.seed}.) {verdict.text}", LINE_WIDTH)]


def _first_world(trials: Trials) -> World:
    """The world as the first seed left it."""
    return trials.contender.world.at_step(int(trials.episodes["steps"][0].sum()))


def _main(world: World, algorithm: Algorithm, settings: Settings) -> str:
    names = [
        name
        for name in MAIN_SETTINGS
        if algorithm.uses(name) and SETTINGS[name].has_effect(settings._asdict())
    ]
    names += [name for name, own in world.own_settings.items() if getattr(settings, name) != own]
    return describe_settings({name: getattr(settings, name) for name in names})


def _learned_map(world: World, values: Floats, arrows: Bools, visits: Ints) -> str:
    is_known = visits.any(axis=1) | (arrows != world.offered).any(axis=1)
    return text_map(world, np.where(is_known, values, np.nan), arrows)


def _episodes(count: int) -> str:
    return f"{count:,} episode{'s' * (count != 1)}"


def _measures(
    algorithm: Algorithm,
    world: World,
    settings: Settings,
    steps: Floats,
    returns: Floats,
    final: Mapping[str, Floats],
) -> str:
    """Each array has a row for each seed."""
    measures = {"Steps taken": with_margin(steps)}
    if (recent := min(returns.shape[1], LAST_EPISODES)) and not algorithm.plans:
        measures[f"Return, last {_episodes(recent)}"] = with_margin(
            returns[:, -recent:].mean(axis=1)
        )
    truth, unbounded = algorithm.truth(world, settings)
    if algorithm.evaluates:
        measures["Its value of the start"] = with_margin(final["start_value"])
    else:
        cut_off = f" (over at most {horizon(world):,} steps)" if settings.gamma == 1 else ""
        measures["Value of the greedy policy"] = with_margin(final["greedy_value"]) + cut_off
    policy = algorithm.policy(settings) if algorithm.evaluates else "best"
    measures[f"Value of the {policy} policy"] = exactly(truth.start_value) if truth else unbounded
    if truth and algorithm.evaluates:
        measures["Largest error"] = with_margin(final["error"])
        measures["RMS error"] = with_margin(final["rms_error"])
    elif truth:
        measures["Optimal arrows"] = percent(final["optimal_arrows"].mean())
        measures["Largest error against Q*"] = with_margin(final["error"])
    width = max(map(len, measures))
    return "\n".join(f"  {name:{width}}  {text}" for name, text in measures.items())
