"""The page's choices, and their link, such as ?place=maze&size=9&seed=3."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from qviz.errors import InputError, unknown
from qviz.run import Recipe
from qviz.saved import Bookmark
from qviz.saved.link import read_lists
from qviz.settings import SETTINGS, Range, written
from qviz.worlds.generate import room_or_maze

STEPS = 8000
CHOSEN = ("inputs", "replay", "target_network", "seed")
PLACES, USUAL_SIZES = ("room", "maze"), (15, 9)
# One input for each cell must still be within a network's limit.
SIZE = Range("size", 5, 31, whole=True)


class NetworkSpec(NamedTuple):
    """The seed lays out the world, and seeds both learners."""

    size: int = USUAL_SIZES[0]
    maze: bool = False
    seed: int = 1
    replay: int = 1
    target_network: int = 1
    inputs: int = 0

    def bookmark(self) -> Bookmark:
        world = room_or_maze(self.size, self.maze, self.seed)
        settings = world.settings_with({name: getattr(self, name) for name in CHOSEN})
        table = Recipe(world, "q-learning", settings)
        return Bookmark(table, STEPS, versus=replace(table, algorithm="dqn"))


def write_network_spec(spec: NetworkSpec) -> str:
    settings = written({name: getattr(spec, name) for name in CHOSEN})
    return urlencode({"place": PLACES[spec.maze], "size": spec.size, **settings})


def read_network_spec(query: str) -> NetworkSpec:
    given = read_lists(query)
    if (place := given.pop("place", PLACES[0]).lower()) not in PLACES:
        raise unknown("place", place, PLACES)
    maze = place == "maze"
    if (size := SIZE.parse(given.pop("size", str(USUAL_SIZES[maze])))) % 2 == 0:
        raise InputError(f"size must be odd, not {size}.")
    for name in given:
        if name not in CHOSEN:
            raise unknown("setting", name, ("place", "size", *CHOSEN))
    return NetworkSpec(size, maze, **{n: SETTINGS[n].parse(text) for n, text in given.items()})
