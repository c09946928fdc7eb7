"""Recipes and a step: all that a link or a file holds. Nothing read is trusted until checked."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from qviz.algorithms import OWN_CODE_STAYS, find_algorithm
from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.errors import InputError, quoted, unknown
from qviz.run import Change, Recipe, Run
from qviz.run.clock import Clock, Steps
from qviz.settings import LARGEST_WHOLE, SETTINGS, Range, check_settings, choose_settings, written
from qviz.worlds import GraphWorld, World, parse_world, world_text
from qviz.worlds.grid import Tile
from qviz.worlds.grid_reader import read_tile
from qviz.worlds.writer import written_tile

FORMAT = 2
STEP = Range("step", 0, STEP_LIMIT, whole=True)
CELL = Range("A painted cell", 0, LARGEST_WHOLE, whole=True)
SETTINGS_OF_FORMAT_1 = (
    *("alpha", "gamma", "epsilon", "epsilon_decay", "trace_decay", "planning_steps"),
    *("epsilon_min", "alpha_power", "max_steps", "initial_q", "seed"),
)
# What a stored run has if it does not say. Never change these, even if the defaults do.
IF_LEFT_OUT = {
    **{"explore": 0, "temperature": 0.1, "epsilon_schedule": 0, "epsilon_episodes": 100},
    **{"n_steps": 4, "bonus": 0.001, "threshold": 0.0001, "tolerance": 0.01, "policy": 0},
}


@dataclass(frozen=True)
class Bookmark:
    """With a second learner, `step` is the time on the clock that they share."""

    recipe: Recipe
    step: int = 0
    versus: Recipe | None = None
    sync_points: tuple[Steps, ...] = ()

    def __post_init__(self) -> None:
        for algorithm in (recipe.find_algorithm() for recipe in self.recipes):
            if self.furthest > algorithm.step_limit:
                raise InputError(
                    f"With {algorithm.title}, a link or a saved run can reach step "
                    f"{algorithm.step_limit:,}, not {self.furthest:,}."
                )

    @classmethod
    def of(cls, recipes: Sequence[Recipe], step: int = 0, clock: Clock | None = None) -> Self:
        first, *second = recipes
        return cls(first, step, second[0] if second else None, clock.sync_points if clock else ())

    @property
    def recipes(self) -> list[Recipe]:
        return [self.recipe, self.versus] if self.versus else [self.recipe]

    @property
    def clock(self) -> Clock:
        return Clock(len(self.recipes), self.sync_points)

    @property
    def furthest(self) -> int:
        """The last step that it describes. Changes after `step` are saved too, and replay."""
        clock = self.clock
        changed = (clock.time_of(n, recipe.last_change) for n, recipe in enumerate(self.recipes))
        return max(self.step, clock.last_sync, *changed)

    def check_shareable(self) -> None:
        if any(recipe.agent for recipe in self.recipes):
            raise InputError(OWN_CODE_STAYS)
        check_can_be_stored(self.recipe.world)

    def open(self) -> list[Run]:
        steps = zip(self.recipes, self.clock.steps_at(self.step), strict=True)
        return [Run.from_recipe(recipe).seek(step) for recipe, step in steps]


def check_can_be_stored(world: World) -> None:
    """A graph that was made in Python may be past the limits of a file, and so of the Lab."""
    try:
        if isinstance(world, GraphWorld):
            parse_world(world_text(world))
    except InputError as error:
        raise InputError(f"{world.name} cannot be saved, linked or shown. {error}") from None


def check_format(number: object) -> None:
    if Range("format", 1, LARGEST_WHOLE, whole=True).check(number) > FORMAT:
        raise InputError(
            f"This run has format {number}, and this qviz reads up to format {FORMAT}. "
            "It needs a newer qviz."
        )


def require(names: Iterable[str], found: Mapping[str, object]) -> None:
    if missing := [name for name in names if name not in found]:
        raise InputError(f"This run is damaged or cut short: it has no {', '.join(missing)}.")


def checked_recipe(world: World, algorithm: object, settings: object, changes: object) -> Recipe:
    given = check_settings(as_object(settings, "The settings"))
    require(SETTINGS_OF_FORMAT_1, given)
    name = find_algorithm(str(algorithm)).name
    first = choose_settings({**IF_LEFT_OUT, **world.own_settings}, given)
    recipe = Recipe(world, name, first, _read_changes(changes, world))
    recipe.check_worlds()
    Run.from_recipe(recipe)  # Some algorithms refuse some worlds.
    return recipe


def written_changes(recipe: Recipe) -> list[dict[str, Any]]:
    """Such as {"step": 12, "alpha": 0.1, "paint": {"7": "wall"}, "move": "up"}."""
    return [
        {"step": change.step, **written(change.settings)}
        | ({"paint": _written_tiles(change.tiles)} if change.tiles else {})
        | ({} if change.action is None else {"move": recipe.world.actions[change.action]})
        for change in recipe.changes
    ]


def _written_tiles(tiles: Mapping[int, Tile]) -> dict[str, Any]:
    return {str(cell): written_tile(tile) for cell, tile in tiles.items()}


def written_beside(recipe: Recipe, first: Recipe) -> dict[str, Any]:
    """Another run in the same world. Only the settings that differ from the first's are stored."""
    settings = written(recipe.settings_unlike(first))
    return {"algorithm": recipe.algorithm, "settings": settings, "changes": written_changes(recipe)}


def read_beside(fields: Mapping[str, Any], first: Recipe) -> Recipe:
    require(("algorithm", "settings", "changes"), fields)
    settings = first.settings._asdict() | as_object(fields["settings"], "The settings")
    return checked_recipe(first.world, fields["algorithm"], settings, fields["changes"])


def read_sync_points(listed: object) -> tuple[Steps, ...]:
    if not isinstance(listed, list) or any(not isinstance(p, list) or len(p) != 2 for p in listed):
        raise InputError(f"The sync points must be a list of pairs of steps, not {quoted(listed)}.")
    points = tuple(tuple(map(STEP.check, pair)) for pair in listed)
    for before, after in pairwise(points):
        if after[0] < before[0] or after[1] < before[1]:
            raise InputError(f"The sync point {list(after)} is out of order.")
    return points


def read_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This run is damaged, or is not a qviz run: {error}.") from None


def as_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object, not {quoted(value)}.")
    return dict(value)


def _read_changes(listed: object, world: World) -> tuple[Change, ...]:
    if not isinstance(listed, list):
        raise InputError(f"The changes must be a list, not {quoted(listed)}.")
    changes: list[Change] = []
    for fields in (as_object(entry, "A change") for entry in listed):
        step, move = STEP.check(fields.pop("step", None)), fields.pop("move", None)
        if changes and step <= changes[-1].step:
            raise InputError(f"The change at step {step} is out of order.")
        if move is not None and move not in world.actions:
            raise unknown("move", move, world.actions)
        painted = as_object(fields.pop("paint", {}), "What was painted").items()
        tiles = {CELL.parse(cell): read_tile(quoted(cell), tile) for cell, tile in painted}
        settings = check_settings(fields)
        for name in settings:
            if SETTINGS[name].restarts:
                raise InputError(f"{name} cannot change in the middle of a run (step {step}).")
        action = None if move is None else world.actions.index(move)
        changes.append(Change(step, settings, action, tiles))
    return tuple(changes)
