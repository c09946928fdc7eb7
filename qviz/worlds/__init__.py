"""Worlds: what they are, how they are written down, and what a move does in them."""

from typing import TYPE_CHECKING

from qviz.worlds.catalogue import BUILT_IN, DEFAULT_WORLD
from qviz.worlds.from_arrays import world_from_arrays
from qviz.worlds.graph import GraphWorld
from qviz.worlds.grid_world import GridWorld
from qviz.worlds.loading import WorldLike, load_world
from qviz.worlds.reader import parse_world
from qviz.worlds.taxi import TaxiWorld
from qviz.worlds.world import MapWorld, World
from qviz.worlds.writer import world_text

if TYPE_CHECKING:
    from qviz.worlds.environment import WorldEnv

__all__ = [
    "BUILT_IN",
    "DEFAULT_WORLD",
    "GraphWorld",
    "GridWorld",
    "MapWorld",
    "TaxiWorld",
    "World",
    "WorldLike",
    "load_world",
    "parse_world",
    "to_gymnasium",
    "world_from_arrays",
    "world_text",
]


def to_gymnasium(world: WorldLike, max_steps: int | None = None) -> "WorldEnv":
    """A Gymnasium environment that truncates at the world's time limit, unless given another."""
    from qviz.worlds.environment import WorldEnv

    return WorldEnv(world, max_steps)
