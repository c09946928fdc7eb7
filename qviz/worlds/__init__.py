"""Gridworlds: what they are, how they are written down, and what a move does in them."""

from qviz.worlds.reader import BUILT_IN, DEFAULT_WORLD, WorldLike, load_world, parse_world
from qviz.worlds.world import World

__all__ = ["BUILT_IN", "DEFAULT_WORLD", "World", "WorldLike", "load_world", "parse_world"]
