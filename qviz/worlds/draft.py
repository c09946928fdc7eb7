"""The world that a visitor is editing, with its text and what can be undone."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from qviz.errors import InputError
from qviz.settings import LARGEST_WHOLE, check_settings, choose_settings
from qviz.text_files import check_size
from qviz.worlds import GridWorld, World, parse_world, world_text
from qviz.worlds.editing import painted, resized
from qviz.worlds.fields import clean_text
from qviz.worlds.grid import Tile
from qviz.worlds.named import renamed_if_edited
from qviz.worlds.reader import LARGEST_FILE, UNTITLED

MOST_UNDONE = 100


class Version(NamedTuple):
    world: World
    text: str  # As the user typed it, comments and all, until something else changes the world.
    mistake: str = ""  # Why the text is not a world, in which case `world` is the one before it.


class Draft:
    """Every change either succeeds whole, or raises InputError and changes nothing.

    Text with a mistake is kept so that it can be corrected. Until it is, the world can be replaced
    but not edited.
    """

    def __init__(self, world: World) -> None:
        self._now = Version(world, world_text(world))
        self._past: list[Version] = []
        self._undone: list[Version] = []

    @property
    def world(self) -> World:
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
            target.append(self._now._replace(world=copy(self.world)))
            self._now = source.pop()

    def _add(self, version: Version) -> None:
        if version != self._now:
            self._move([version], self._past)
            self._past, self._undone = self._past[-MOST_UNDONE:], []

    def become(self, world: World) -> None:
        if world != self.world or self.mistake:
            self._add(Version(world, world_text(world)))

    def type(self, text: str) -> None:
        check_size(text, LARGEST_FILE, "A world")
        try:
            world = parse_world(text)
        except InputError as error:
            self._add(Version(self.world, text, str(error)))
            return
        if (renamed := renamed_if_edited(world)) != world and _heading(world) in text:
            world, text = renamed, text.replace(_heading(world), _heading(renamed))
        self._add(Version(world, text))

    def discard_text(self) -> None:
        """Go back to the last text without a mistake. This too can be undone."""
        sound = (each for each in reversed([*self._past, self._now]) if not each.mistake)
        self._add(next(sound, Version(self.world, world_text(self.world))))

    def check_text(self) -> None:
        if self.mistake:
            raise InputError(f"Mend or discard the text first. {self.mistake}")

    def _change(self, world: World) -> None:
        self.check_text()
        self.become(world)

    def rename(self, name: str) -> None:
        self._change(_with(self.world, name=clean_text("name", name) or UNTITLED))

    def suggest(self, **settings: float) -> None:
        suggested = {**self.world.suggested, **check_settings(settings)}
        self._change(_with(self.world, suggested=suggested))

    @property
    def grid_world(self) -> GridWorld:
        if not isinstance(self.world, GridWorld):
            raise InputError(f"{self.world.name} has no map. Edit its text.")
        return self.world

    def paint(self, cells: Sequence[int], tile: Tile) -> None:
        self.adjust(tiles=painted(self.grid_world.grid, cells, tile).tiles)

    def adjust(self, **numbers: Any) -> None:
        world = self.grid_world
        self._reshape(replace(world, grid=replace(world.grid, **numbers)))

    def resize(self, height: int | None = None, width: int | None = None) -> None:
        world = self.grid_world
        self._reshape(resized(world, height or world.grid.height, width or world.grid.width))

    def _reshape(self, world: GridWorld) -> None:
        """An edited world has the latest format. Its later maps must still suit it."""
        if world != self.world:
            world = replace(world, grid=replace(world.grid, has_format_1_exits=False))
            world.at_step(LARGEST_WHOLE)
        self._change(renamed_if_edited(world))


def _with(world: Any, **fields: object) -> World:
    changed: World = replace(world, **fields)
    return changed


def _heading(world: World) -> str:
    """The lines of a world's text that name and describe it."""
    fields = {"name": world.name, "description": world.description}
    quoted = {key: json.dumps(text, ensure_ascii=False) for key, text in fields.items() if text}
    return "".join(f"{key} = {text}\n" for key, text in quoted.items())
