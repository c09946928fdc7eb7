"""The worlds that a link can name: the built-in ones and, on a published site, a teacher's."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from qviz.errors import InputError, unknown
from qviz.text_files import files_in
from qviz.worlds.catalogue import GROUPS, NAMES, built_in
from qviz.worlds.reader import read_world_file
from qviz.worlds.world import AnyWorld, World

SUFFIXES = (".toml", ".txt", ".csv", ".tsv")
_BY_LOWER_CASE = {name.lower(): name for name in NAMES}

teachers_worlds: dict[str, World] = {}


def named_worlds() -> dict[str, World]:
    return {name: built_in(name) for name in NAMES} | teachers_worlds


def built_in_name(world: World) -> str | None:
    names = (name for name in NAMES if name not in teachers_worlds)
    return next((name for name in names if built_in(name) == world), None)


def renamed_if_edited(world: AnyWorld) -> AnyWorld:
    """A built-in world's name and description are no longer true once its rules change."""
    edited: Any = world
    for original in map(built_in, NAMES):
        is_namesake = (world.name, world.description) == (original.name, original.description)
        if is_namesake and replace(edited, suggested=original.suggested) != original:
            edited = replace(edited, name=f"{world.name}, edited", description="")
    return cast(AnyWorld, edited)


def name_of(world: World) -> str | None:
    """What a link can call it, if anything."""
    own = (name for name, each in teachers_worlds.items() if each == world)
    return built_in_name(world) or next(own, None)


def group_of(key: str, world: World) -> str:
    """The heading that a menu lists it under."""
    groups = (group for group, names in GROUPS.items() if key in names and built_in(key) == world)
    return next(groups, "This course")


def find_built_in(name: str) -> str:
    """A built-in world's name, from one in any case."""
    if name.lower() not in _BY_LOWER_CASE:
        raise unknown("world", name, (*NAMES, *teachers_worlds))
    return _BY_LOWER_CASE[name.lower()]


def named_world(name: str) -> World:
    """Unlike `load_world`, it never opens a file or imports a module, so a link may choose it."""
    return teachers_worlds.get(name.lower()) or built_in(find_built_in(name))


def read_worlds(folder: Path) -> dict[str, World]:
    """Each world in a folder, under the name of its file. It hides a built-in one of that name."""
    worlds: dict[str, World] = {}
    for file in files_in(folder, SUFFIXES):
        if (key := file.stem.strip().lower()) in worlds:
            raise InputError(f"{file}: There is already a world called {key}. Rename this file.")
        worlds[key] = read_world_file(file)
    if not worlds:
        raise InputError(f"{folder} has no world in it: no {', '.join(SUFFIXES)} file.")
    return worlds
