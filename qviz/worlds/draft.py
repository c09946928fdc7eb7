"""The world that a visitor is editing, with its text and what can be undone."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from qviz.errors import InputError
from qviz.settings import check_settings, choose_settings
from qviz.text_files import check_size
from qviz.worlds import GridWorld, parse_world, world_text
from qviz.worlds.editing import painted
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.reader import BUILT_IN, LARGEST_FILE, UNTITLED, built_in, clean_text

MOST_UNDONE = 100


class Version(NamedTuple):
    world: GridWorld
    text: str  # As the user typed it, comments and all, until something else changes the world.
    mistake: str = ""  # Why the text is not a world, in which case `world` is the one before it.


class Draft:
    """Every change either succeeds whole, or raises InputError and changes nothing.

    Text with a mistake is kept so that it can be corrected. Until it is, the world can be replaced
    but not edited.
    """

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
    def mistake(self) -> str:
        return self._now.mistake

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
            # Store a copy, which drops the world's large cached outcome table.
            target.append(self._now._replace(world=replace(self.world)))
            self._now = source.pop()

    def _add(self, version: Version) -> None:
        if version != self._now:
            self._move([version], self._past)
            self._past, self._undone = self._past[-MOST_UNDONE:], []

    def become(self, world: GridWorld) -> None:
        if world != self.world or self.mistake:
            self._add(Version(world, world_text(world)))

    def type(self, text: str) -> None:
        check_size(text, LARGEST_FILE, "A world")
        try:
            world = parse_world(text)
        except InputError as error:
            self._add(Version(self.world, text, str(error)))
            return
        if (renamed := _renamed_if_edited(world)) != world and _heading(world) in text:
            world, text = renamed, text.replace(_heading(world), _heading(renamed))
        self._add(Version(world, text))

    def discard_text(self) -> None:
        """Go back to the last text without a mistake. This too can be undone."""
        sound = (each for each in reversed([*self._past, self._now]) if not each.mistake)
        self._add(next(sound, Version(self.world, world_text(self.world))))

    def check_text(self) -> None:
        if self.mistake:
            raise InputError(f"Mend or discard the text first. {self.mistake}")

    def _change(self, world: GridWorld) -> None:
        self.check_text()
        self.become(world)

    def rename(self, name: str) -> None:
        self._change(replace(self.world, name=clean_text("name", name) or UNTITLED))

    def suggest(self, **settings: float) -> None:
        suggested = {**self.world.suggested, **check_settings(settings)}
        self._change(replace(self.world, suggested=suggested))

    def paint(self, cells: Collection[int], tile: Tile) -> None:
        self.reshape(painted(self.world.grid, cells, tile))

    def adjust(self, **numbers: Any) -> None:
        self.reshape(replace(self.world.grid, **numbers))

    def reshape(self, grid: Grid) -> None:
        self._change(_renamed_if_edited(replace(self.world, grid=grid)))


def _renamed_if_edited(world: GridWorld) -> GridWorld:
    """A built-in world's name and description are no longer true once its grid changes."""
    for original in map(built_in, BUILT_IN):
        if _heading(world) == _heading(original) and world.grid != original.grid:
            return replace(world, name=f"{world.name}, edited", description="")
    return world


def _heading(world: GridWorld) -> str:
    """The lines of a world's text that name and describe it."""
    fields = {"name": world.name, "description": world.description}
    quoted = {key: json.dumps(text, ensure_ascii=False) for key, text in fields.items() if text}
    return "".join(f"{key} = {text}\n" for key, text in quoted.items())
