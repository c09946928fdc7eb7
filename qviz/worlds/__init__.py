"""Worlds: what they are, how they are written down, and what a move does in them."""

from typing import TYPE_CHECKING

from qviz.worlds.reader import BUILT_IN, DEFAULT_WORLD, WorldLike, load_world, parse_world
from qviz.worlds.world import GridWorld, World
from qviz.worlds.writer import world_text

if TYPE_CHECKING:
    from qviz.worlds.environment import WorldEnv

__all__ = [
    "BUILT_IN",
    "DEFAULT_WORLD",
    "GridWorld",
    "World",
    "WorldLike",
    "load_world",
    "parse_world",
    "to_gymnasium",
    "world_text",
]


def to_gymnasium(world: WorldLike, max_steps: int | None = None) -> "WorldEnv":
    """A Gymnasium environment that truncates at the world's time limit, unless given another."""
    from qviz.worlds.environment import WorldEnv

    return WorldEnv(world, max_steps)
