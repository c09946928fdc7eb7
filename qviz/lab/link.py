"""Links to the Lab, such as ?world=cliff&alpha=0.5&seed=3&speed=60."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from qviz.algorithms import DEFAULT_ALGORITHM, find_algorithm
from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError, unknown
from qviz.run.run import EPISODES
from qviz.settings import SETTINGS, Range, Settings
from qviz.worlds import BUILT_IN, DEFAULT_WORLD

SPEED = Range("speed", 1, 10_000)
ADDED_BY_OTHER_SITES = ("utm_", "fbclid", "gclid")


@dataclass
class Link:
    """What a link asks for, and what was wrong with the parts that had to be left out."""

    world: str = DEFAULT_WORLD
    algorithm: str = DEFAULT_ALGORITHM
    settings: dict[str, float] = field(default_factory=dict)
    speed: float = 5
    episodes: int = 0  # To finish before the Lab is handed over.
    problems: list[str] = field(default_factory=list)


def read_link(parameters: Mapping[str, str]) -> Link:
    link = Link()
    for name, text in parameters.items():
        try:
            _read(link, name.lower().replace("-", "_"), text.strip())
        except InputError as error:
            link.problems.append(str(error))
    return link


def write_link(world: str, algorithm: Algorithm, settings: Settings, episodes: int) -> str:
    """The query that opens a run after some episodes, with every setting spelled out."""
    used = {name: value for name, value in settings._asdict().items() if algorithm.uses(name)}
    return urlencode({"world": world, "algorithm": algorithm.name, **used, "episodes": episodes})


def _read(link: Link, name: str, text: str) -> None:
    if name == "world":
        # Only by name: a link must not be able to open the server's files.
        if text.lower() not in BUILT_IN:
            raise unknown("world", text, BUILT_IN)
        link.world = text.lower()
    elif name == "algorithm":
        link.algorithm = find_algorithm(text.lower()).name
    elif name == "speed":
        link.speed = SPEED.parse(text)
    elif name == "episodes":
        link.episodes = EPISODES.parse(text)
    elif name in SETTINGS:
        link.settings[name] = SETTINGS[name].parse(text)
    elif not name.startswith(ADDED_BY_OTHER_SITES):
        raise unknown("setting", name, ["world", "algorithm", *SETTINGS, "speed", "episodes"])
