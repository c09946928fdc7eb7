"""A recipe and a step: all that a link or a file holds. Nothing read is trusted until checked."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from qviz.algorithms import find_algorithm
from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.errors import InputError, quoted, unknown
from qviz.run import Change, Recipe, Run
from qviz.settings import LARGEST_WHOLE, SETTINGS, Range, check_settings, choose_settings, written
from qviz.worlds import World
from qviz.worlds.grid import ACTIONS

FORMAT = 1
STEP = Range("step", 0, STEP_LIMIT, whole=True)
# A setting that is added later must default to how runs behaved without it.
SETTINGS_OF_FORMAT_1 = (
    *("alpha", "gamma", "epsilon", "epsilon_decay", "trace_decay", "planning_steps"),
    *("epsilon_min", "alpha_power", "max_steps", "initial_q", "seed"),
)


@dataclass(frozen=True)
class Bookmark:
    recipe: Recipe
    step: int = 0

    def __post_init__(self) -> None:
        algorithm = find_algorithm(self.recipe.algorithm)
        if self.furthest > algorithm.step_limit:
            raise InputError(
                f"With {algorithm.title}, a link or a saved run can reach step "
                f"{algorithm.step_limit:,}, not {self.furthest:,}."
            )

    @property
    def furthest(self) -> int:
        """The last step that it describes. Changes after `step` are saved too, and replay."""
        last = self.recipe.changes[-1] if self.recipe.changes else Change(0)
        return max(self.step, last.step + (last.action is not None))

    def open(self) -> Run:
        return Run.from_recipe(self.recipe).seek(self.step)


def check_format(number: object) -> None:
    if Range("format", 1, LARGEST_WHOLE, whole=True).check(number) > FORMAT:
        raise InputError(
            f"This run has format {number}, and this qviz reads format {FORMAT}. "
            "It needs a newer qviz."
        )


def require(names: Iterable[str], found: Mapping[str, object]) -> None:
    if missing := [name for name in names if name not in found]:
        raise InputError(f"This run is damaged or cut short: it has no {', '.join(missing)}.")


def checked_recipe(world: World, algorithm: object, settings: object, changes: object) -> Recipe:
    given = check_settings(as_object(settings, "The settings"))
    require(SETTINGS_OF_FORMAT_1, given)
    name = find_algorithm(str(algorithm)).name
    recipe = Recipe(world, name, choose_settings({}, given), _read_changes(changes))
    Run.from_recipe(recipe)  # Some algorithms refuse some worlds.
    return recipe


def written_changes(recipe: Recipe) -> list[dict[str, Any]]:
    """Such as {"step": 12, "alpha": 0.1, "move": "up"}."""
    return [
        {"step": change.step, **written(change.settings)}
        | ({} if change.action is None else {"move": ACTIONS[change.action]})
        for change in recipe.changes
    ]


def read_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This run is damaged, or is not a qviz run: {error}.") from None


def as_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object, not {quoted(value)}.")
    return dict(value)


def _read_changes(listed: object) -> tuple[Change, ...]:
    if not isinstance(listed, list):
        raise InputError(f"The changes must be a list, not {quoted(listed)}.")
    changes: list[Change] = []
    for fields in (as_object(entry, "A change") for entry in listed):
        step, move = STEP.check(fields.pop("step", None)), fields.pop("move", None)
        if changes and step <= changes[-1].step:
            raise InputError(f"The change at step {step} is out of order.")
        if move is not None and move not in ACTIONS:
            raise unknown("move", move, ACTIONS)
        settings = check_settings(fields)
        for name in settings:
            if SETTINGS[name].restarts:
                raise InputError(f"{name} cannot change in the middle of a run (step {step}).")
        changes.append(Change(step, settings, None if move is None else ACTIONS.index(move)))
    return tuple(changes)
