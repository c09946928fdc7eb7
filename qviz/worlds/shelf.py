"""The worlds that one visitor can choose from: the built-in ones, and their own latest."""

from dataclasses import dataclass

from qviz.errors import unknown
from qviz.worlds.from_gymnasium import LISTED
from qviz.worlds.reader import BUILT_IN, built_in, load_world
from qviz.worlds.world import World

OWN = "own"


@dataclass
class Shelf:
    own: World | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        return (*BUILT_IN, OWN) if self.own else BUILT_IN

    def put(self, world: World) -> str:
        """The key to take a world by. One that is not built in becomes the visitor's own."""
        for name in BUILT_IN:
            if world == built_in(name):
                return name
        self.own = world
        return OWN

    def take(self, key: str) -> World:
        """A key comes from the browser, so it never opens a file or an unlisted environment."""
        if key == OWN and self.own:
            return self.own
        if key not in (*BUILT_IN, *LISTED):
            raise unknown("world", key, (*self.keys, *LISTED))
        return load_world(key)


def title_of(key: str) -> str:
    """Menus tell options apart by title, so the visitor's own has one that never changes."""
    return built_in(key).name if key in BUILT_IN else "Your own world" if key == OWN else key
