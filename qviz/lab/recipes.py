"""The recipes of new runs, from those on screen and the user's choices, or from an experiment."""

from collections.abc import Sequence
from dataclasses import replace
from math import log

from qviz.algorithms import AGENT, DEFAULT_ALGORITHM
from qviz.algorithms.algorithm import Algorithm
from qviz.experiment import Experiment, Trials
from qviz.figures.numbers import round_up
from qviz.lab.commands import Choices
from qviz.rl.schedules import LINEAR
from qviz.rl.settings import Settings
from qviz.run import Recipe, Run
from qviz.run.clock import Clock
from qviz.saved import Bookmark
from qviz.saved.link import unpack_world

FEWEST_ENOUGH, MOST_ENOUGH = 100, 1000  # Episodes.
USUAL_CONTRAST = "sarsa"


def afresh(runs: Sequence[Run], choices: Choices, own_code: Algorithm | None = None) -> Bookmark:
    """Each run's present settings, or a new world's, and then the choices that are meant for it.

    In a new world, two learners still differ in what they did before.
    """
    restarted = [run.recipe.restarted(run.steps) for run in runs]
    first, last = (restarted[n].settings._asdict() for n in (0, -1))
    kept = [name for name in first if name == "seed" or first[name] != last[name]]
    world = unpack_world(choices.world) if choices.world else restarted[0].world
    recipes = []
    for learner, recipe in enumerate(restarted):
        settings = recipe.settings._asdict()
        own = choices if is_for(choices, learner, runs) else Choices()
        given = {name: settings[name] for name in (kept if choices.world else settings)}
        usable = {name: value for name, value in (given | own.settings).items() if world.uses(name)}
        if own.algorithm:
            recipe = _with_algorithm(recipe, own.algorithm, own_code)
        recipes.append(replace(recipe, world=world, settings=world.settings_with(usable)))
    return Bookmark.of(recipes)


def one_changed(runs: Sequence[Run], choices: Choices, own_code: Algorithm | None) -> list[Recipe]:
    """Two learners' recipes, with another algorithm or first settings for the one that is named."""
    recipes = [run.recipe for run in runs]
    own = recipes[learner := choices.learner or 0]
    if choices.algorithm:
        own = _with_algorithm(own, choices.algorithm, own_code)
    settings = own.world.settings_with(own.settings._asdict() | choices.settings)
    recipes[learner] = replace(own, settings=settings)
    return recipes


def _with_algorithm(recipe: Recipe, name: str, own_code: Algorithm | None) -> Recipe:
    return replace(recipe, algorithm=name, agent=own_code if name == AGENT else None)


def is_for(choices: Choices, learner: int, runs: Sequence[Run]) -> bool:
    return choices.learner in (None, learner) or len(runs) == 1


def contrasting(first: Recipe) -> Recipe:
    """A second learner that has had all the same settings, and differs in its algorithm."""
    algorithm = USUAL_CONTRAST if first.algorithm == DEFAULT_ALGORITHM else DEFAULT_ALGORITHM
    return replace(first, algorithm=algorithm, agent=None)


def enough_episodes(settings: Settings) -> int:
    """About as many episodes as ε takes to halve. Harder worlds have a slower decay."""
    decay = settings.epsilon_decay
    halving = round_up(log(0.5) / log(decay)) if 0 < decay < 1 else 0
    if settings.epsilon_schedule == LINEAR:
        halving = round_up(settings.epsilon_episodes / 2)
    return int(min(max(halving, FEWEST_ENOUGH), MOST_ENOUGH))


def bookmark_of(experiment: Experiment, chosen: list[Trials], index: int) -> tuple[Bookmark, bool]:
    """One seed's run of each contender, after its last episode if the Lab can go that far."""
    contenders, seed = [trials.contender for trials in chosen], experiment.seeds[index]
    recipes = [
        Recipe(experiment.world, each.algorithm.name, each.settings._replace(seed=seed))
        for each in contenders
    ]
    limit = min(each.algorithm.step_limit for each in contenders)
    steps = [int(trials.measured("steps")[1][index].sum()) for trials in chosen]
    clock, time = Clock(len(chosen)).going_on(0, tuple(min(each, limit) for each in steps))
    return Bookmark.of(recipes, time, clock), max(steps) <= limit
