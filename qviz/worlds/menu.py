"""The worlds that one visitor can choose from: the built-in ones, and their own latest few."""

from copy import copy
from itertools import chain, count

from qviz.errors import unknown
from qviz.worlds.catalogue import NAMES, built_in
from qviz.worlds.named import built_in_name
from qviz.worlds.world import World

MOST_OWN = 12
LONGEST_NUMBERED_NAME = 23  # A menu cuts off what is longer, and would hide the number.
_OWN = "own:"  # The key of a visitor's own world is this, then its title.


class WorldMenu:
    """Maps keys to worlds. A key is never reused, even after its world has been evicted."""

    def __init__(self) -> None:
        self._own: dict[str, World] = {}  # The latest is last.
        self._titles_used = set(map(title_of, NAMES))

    @property
    def keys(self) -> tuple[str, ...]:
        return (*NAMES, *self._own)

    def put(self, world: World) -> str:
        """Return the world's key, adding it to the visitor's own worlds unless it is built in."""
        if name := built_in_name(world):
            return name
        known = (key for key, own in self._own.items() if own == world)
        key = next(known, None) or _OWN + self._new_title(world.name)
        others = [(other, own) for other, own in self._own.items() if other != key]
        self._own = dict([*others, (key, _copy(world))][-MOST_OWN:])
        return key

    def take(self, key: str) -> World:
        """The world for a key. Keys come from the browser, so only listed ones are accepted."""
        if key in self._own:
            return _copy(self._own[key])
        if key not in NAMES:
            raise unknown("world", key, self.keys)
        return built_in(key)

    def _new_title(self, name: str) -> str:
        """Menus tell options apart by title, so a name that has been used gets a number."""
        fits = len(name) <= LONGEST_NUMBERED_NAME
        short = name if fits else f"{name[: LONGEST_NUMBERED_NAME - 1]}…"
        titles = chain([name], (f"{short} ({number})" for number in count(2)))
        title = next(title for title in titles if title not in self._titles_used)
        self._titles_used.add(title)
        return title


def is_own(key: str) -> bool:
    return key.startswith(_OWN)


def title_of(key: str) -> str:
    """What a menu shows. It may be the user's text, so it must not be read as Markdown."""
    return built_in(key).name if key in NAMES else key.removeprefix(_OWN)


def _copy(world: World) -> World:
    """A copy without the large outcome table that a world caches once it has been run."""
    return copy(world)
