"""A student's run, as an attempt keeps it: its step, and how it differs from the lesson's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from qviz.errors import InputError, quoted
from qviz.lessons.lesson import Lesson
from qviz.run import Change, Run
from qviz.saved.bookmark import STEP, Bookmark, read_beside, written_beside, written_changes
from qviz.settings import SETTINGS, written

UPDATES_A_NETWORK_STEP, UPDATES_A_BACKUP = 2000, 40  # Neither is compiled.


def written_whole(run: Run) -> dict[str, Any]:
    """From a Lab, which does not know the lesson. Changes after the step on screen are left out."""
    changes = [change for change in run.recipe.changes if change.step < run.steps]
    for now in (change for change in run.recipe.changes if change.step == run.steps):
        changes += [] if now.is_only_a_move else [replace(now, action=None)]
    recipe = replace(run.recipe, changes=tuple(changes))
    return {
        "algorithm": recipe.algorithm,
        "settings": written(recipe.settings._asdict()),
        "changes": written_changes(recipe),
        "step": run.steps,
    }


def written_run(run: Bookmark, lesson: Lesson) -> dict[str, Any]:
    return written_beside(run.recipe, lesson.recipe) | {"step": run.step}


def read_run(fields: Mapping[str, Any], lesson: Lesson) -> Bookmark:
    """It is always in the lesson's world, and is refused unless its controls could have made it."""
    if (algorithm := fields.get("algorithm")) not in lesson.algorithms:
        raise InputError(f"This lesson does not offer the algorithm {quoted(algorithm)}.")
    recipe = read_beside(fields, lesson.recipe)
    for settings in (recipe.settings_unlike(lesson.recipe), *(c.settings for c in recipe.changes)):
        for name, value in settings.items():
            _check_setting(name, value, lesson)
    if any(change.tiles for change in recipe.changes):
        raise InputError("This lesson's map cannot be changed.")
    if "steer" not in lesson.buttons and any(c.action is not None for c in recipe.changes):
        raise InputError("This lesson's agent cannot be steered.")
    return Bookmark(recipe, STEP.check(fields.get("step")))


def _check_setting(name: str, value: float, lesson: Lesson) -> None:
    if name not in lesson.controls:
        raise InputError(f"This lesson has no control for {name}.")
    low, high = reach_of(name, lesson)
    if not low <= value <= high:
        raise InputError(f"This lesson's slider for {name} does not reach {value:g}.")


def reach_of(name: str, lesson: Lesson) -> tuple[float, float]:
    """The lowest and the highest that a student can make a setting."""
    setting, values = SETTINGS[name], [getattr(lesson.recipe.settings, name)]
    if name in lesson.controls:
        span = setting.slider or setting
        values += setting.stops or (span.low, span.high)
    return min(values), max(values)


def work_of(run: Bookmark) -> int:
    """About how many plain updates it takes to replay, at its costliest settings."""
    recipe = run.recipe
    algorithm, now, cost = recipe.find_algorithm(), recipe.settings, 1
    if not algorithm.tabular:
        return run.step * UPDATES_A_NETWORK_STEP
    if algorithm.plans:
        return run.step * UPDATES_A_BACKUP
    memory = algorithm.rule.remember(np.zeros((1, 1)))
    for change in (Change(0), *recipe.changes):
        now = now._replace(**change.settings)  # type: ignore[arg-type]
        cost = max(cost, algorithm.rule.cost(now, memory))
    return run.step * cost
