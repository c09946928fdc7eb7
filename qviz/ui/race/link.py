"""A race as a link, such as ?place=maze&size=9&seed=3."""

from urllib.parse import urlencode

from qviz.errors import InputError, unknown
from qviz.experiment.race import MAZE_SIZE, RaceSpec
from qviz.saved.link import read_lists
from qviz.settings import SETTINGS, Range, written

USUAL = RaceSpec(seed=1)
CHOSEN = ("inputs", "replay", "target_network", "seed")
PLACES = ("room", "maze")
# One input for each cell must still be within a network's limit.
SIZE = Range("size", 5, 31, whole=True)


def usual_size(maze: bool) -> int:
    return MAZE_SIZE if maze else USUAL.size


def write_race_spec(spec: RaceSpec) -> str:
    settings = written({name: getattr(spec, name) for name in CHOSEN})
    return urlencode({"place": PLACES[spec.maze], "size": spec.size, **settings})


def read_race_spec(query: str) -> RaceSpec:
    given = read_lists(query)
    if (place := given.pop("place", PLACES[0]).lower()) not in PLACES:
        raise unknown("place", place, PLACES)
    maze = place == "maze"
    if (size := SIZE.parse(given.pop("size", str(usual_size(maze))))) % 2 == 0:
        raise InputError(f"size must be odd, not {size}.")
    for name in given:
        if name not in CHOSEN:
            raise unknown("setting", name, ("place", "size", *CHOSEN))
    settings = {name: SETTINGS[name].parse(text) for name, text in given.items()}
    return USUAL._replace(size=size, maze=maze, **settings)
