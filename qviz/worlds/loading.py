"""Finds the world that a caller means."""

import os
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from qviz.errors import unknown
from qviz.worlds.catalogue import BUILT_IN, GYM, NAMES, built_in
from qviz.worlds.from_gymnasium import environment_world, gym_world
from qviz.worlds.reader import read_world_file
from qviz.worlds.world import World


@runtime_checkable
class Environment(Protocol):
    """A Gymnasium environment."""

    @property
    def unwrapped(self) -> Any: ...


WorldLike = World | Environment | str | os.PathLike[str]


def load_world(world: WorldLike) -> World:
    """The world with this built-in name, in this file, in this environment, or "gym:" and an id."""
    if isinstance(world, World):
        return world
    if isinstance(world, Environment):
        return environment_world(world)
    if not isinstance(world, str | os.PathLike):
        raise unknown("world", world, BUILT_IN)
    if world in NAMES:
        return built_in(str(world))
    if isinstance(world, str) and world.startswith(GYM):
        return gym_world(world)
    if not os.path.lexists(world):
        raise unknown("world or file", str(world), BUILT_IN)
    return read_world_file(Path(world))
