"""The worlds that a link can name: the built-in ones and, on a published site, a teacher's."""

from pathlib import Path

from qviz.errors import InputError, unknown
from qviz.text_files import files_in
from qviz.worlds.reader import BUILT_IN, built_in, load_world
from qviz.worlds.world import World

SUFFIXES = (".toml", ".txt", ".csv", ".tsv")

teachers_worlds: dict[str, World] = {}


def named_worlds() -> dict[str, World]:
    return {name: built_in(name) for name in BUILT_IN} | teachers_worlds


def built_in_name(world: World) -> str | None:
    return next((name for name in BUILT_IN if built_in(name) == world), None)


def name_of(world: World) -> str | None:
    """What a link can call it, if anything."""
    own = (name for name, each in teachers_worlds.items() if each == world)
    return built_in_name(world) or next(own, None)


def named_world(name: str) -> World:
    """Unlike `load_world`, it never opens a file or imports a module, so a link may choose it."""
    if (key := name.lower()) in BUILT_IN:
        return built_in(key)
    if key not in teachers_worlds:
        raise unknown("world", name, (*BUILT_IN, *teachers_worlds))
    return teachers_worlds[key]


def read_worlds(folder: Path) -> dict[str, World]:
    """Each world in a folder, under the name of its file."""
    worlds: dict[str, World] = {}
    for file in files_in(folder, SUFFIXES):
        if (key := file.stem.strip().lower()) in (*BUILT_IN, *worlds):
            raise InputError(f"{file}: There is already a world called {key}. Rename this file.")
        worlds[key] = load_world(file)
    if not worlds:
        raise InputError(f"{folder} has no world in it: no {', '.join(SUFFIXES)} file.")
    return worlds
