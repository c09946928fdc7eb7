"""All that it takes to make the same run again, bit for bit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from qviz.algorithms import find_algorithm
from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError
from qviz.rl.settings import Settings
from qviz.settings import WORLD_SETTINGS
from qviz.worlds import World
from qviz.worlds.grid import Tile
from qviz.worlds.named import renamed_if_edited

# Each change of the world makes its table of outcomes again, every time that the run is replayed.
# Never lower these: saved links may reach them.
MOST_WORLD_CHANGES, MOST_ENTRIES_CHANGED = 2000, 8_000_000


@dataclass(frozen=True)
class Change:
    """What the user did after `step` steps: settings and tiles, then any move by hand."""

    step: int
    settings: Mapping[str, float] = field(default_factory=dict)
    action: int | None = None
    tiles: Mapping[int, Tile] = field(default_factory=dict)  # By cell.

    @property
    def is_only_a_move(self) -> bool:
        return not (self.settings or self.tiles)

    @property
    def changes_the_world(self) -> bool:
        return bool(self.tiles or self.settings.keys() & WORLD_SETTINGS)


@dataclass(frozen=True)
class Recipe:
    """The first settings include the seed. Changes are in order, one at most for each step."""

    world: World
    algorithm: str
    settings: Settings
    changes: tuple[Change, ...] = ()
    agent: Algorithm | None = None  # A student's code passed to Run, which has no registered name.

    def find_algorithm(self) -> Algorithm:
        return self.agent or find_algorithm(self.algorithm)

    def settings_unlike(self, other: "Recipe") -> dict[str, float]:
        """Those of its first settings that differ from the other's, in order of name."""
        return dict(sorted(self.settings._asdict().items() - other.settings._asdict().items()))

    @property
    def last_change(self) -> int:
        """The step by which every change of the user's has been made."""
        last = self.changes[-1] if self.changes else Change(0)
        return last.step + (last.action is not None)

    @cached_property
    def all_changes(self) -> list[Change]:
        """Those of the world's file and the user's, in the order that they are made."""
        scheduled = (Change(c.step, c.settings, tiles=c.tiles) for c in self.world.changes)
        return sorted([*scheduled, *self.changes], key=lambda change: change.step)

    @property
    def last_settings(self) -> Settings:
        """The settings once every change has been made."""
        return _after(self.settings, self.all_changes)

    def settings_as_set(self, step: int) -> Settings:
        """The settings at a step, leaving out any changes that the world's file made."""
        return _after(self.settings, [change for change in self.changes if change.step <= step])

    def restarted(self, step: int) -> Self:
        """A new run, that has from its start what the user had set and painted by this step."""
        past = [change for change in self.changes if change.step <= step]
        tiles = {cell: tile for change in past for cell, tile in change.tiles.items()}
        world = renamed_if_edited(self.world.changed({}, tiles)) if tiles else self.world
        return replace(self, world=world, settings=self.settings_as_set(step), changes=())

    def check_worlds(self) -> None:
        """Raise InputError unless every change leads to a world that can be run."""
        most = min(MOST_WORLD_CHANGES, MOST_ENTRIES_CHANGED // self.world.offered.size)
        if sum(change.changes_the_world for change in self.changes) > most:
            raise InputError(f"A run can change this world {most:,} times. Go back, or reset.")
        world = self.world
        for change in (Change(0, self.settings._asdict()), *self.all_changes):
            # Only whether a number is 0 can make a world too large, and a drag has many values.
            numbers = change.settings.keys() & WORLD_SETTINGS
            world = world.changed(
                {n: float(change.settings[n] != 0) for n in numbers}, change.tiles
            )


def _after(settings: Settings, changes: list[Change]) -> Settings:
    changed: dict[str, Any] = {}
    for change in changes:
        changed |= change.settings
    return settings._replace(**changed)
