"""The world that a visitor is editing, with its text and what can be undone."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from qviz.settings import check_settings, choose_settings
from qviz.worlds import GridWorld, parse_world, world_text
from qviz.worlds.editing import painted
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.reader import BUILT_IN, UNTITLED, built_in, clean_text

MOST_UNDONE = 100


class Version(NamedTuple):
    world: GridWorld
    text: str  # As the user typed it, comments and all, until something else changes the world.


class Draft:
    """Every change either succeeds whole, or raises InputError and changes nothing."""

    def __init__(self, world: GridWorld) -> None:
        self._now = Version(world, world_text(world))
        self._past: list[Version] = []
        self._undone: list[Version] = []

    @property
    def world(self) -> GridWorld:
        return self._now.world

    @property
    def text(self) -> str:
        return self._now.text

    @property
    def gamma(self) -> float:
        return choose_settings(self.world.suggested, {}).gamma

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        self._move(self._past, self._undone)

    def redo(self) -> None:
        self._move(self._undone, self._past)

    def _move(self, source: list[Version], target: list[Version]) -> None:
        if source:
            # A copy, which leaves behind the large outcome table that a world keeps once solved.
            target.append(self._now._replace(world=replace(self.world)))
            self._now = source.pop()

    def become(self, world: GridWorld, text: str | None = None) -> None:
        if world != self.world or text not in (None, self.text):
            self._move([Version(world, text or world_text(world))], self._past)
            self._past, self._undone = self._past[-MOST_UNDONE:], []

    def type(self, text: str) -> None:
        self.become(parse_world(text, self.world.name), text)

    def rename(self, name: str) -> None:
        self.become(replace(self.world, name=clean_text("name", name) or UNTITLED))

    def suggest(self, **settings: float) -> None:
        suggested = {**self.world.suggested, **check_settings(settings)}
        self.become(replace(self.world, suggested=suggested))

    def paint(self, cells: Collection[int], tile: Tile) -> None:
        self.reshape(painted(self.world.grid, cells, tile))

    def adjust(self, **numbers: Any) -> None:
        self.reshape(replace(self.world.grid, **numbers))

    def reshape(self, grid: Grid) -> None:
        """A built-in world's name and description are no longer true once its grid changes."""
        world = replace(self.world, grid=grid)
        for original in map(built_in, BUILT_IN):
            if (world.name, world.description) == (original.name, original.description):
                world = replace(world, name=f"{world.name}, edited", description="")
        if grid != self.world.grid:
            self.become(world)
