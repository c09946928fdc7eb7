"""The worlds that come with qviz. They are files like any other."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from qviz.worlds.reader import read_world_file
from qviz.worlds.world import World

DEFAULT_WORLD = "starter"
GYM = "gym:"
_FOLDER = Path(__file__).parent / "builtin"

# In the order of the menus.
GROUPS: Mapping[str, tuple[str, ...]] = {
    "First steps": (DEFAULT_WORLD, "two-prizes", "hidden-prize", "bridge", "noisy"),
    "Sutton and Barto": (
        *("teleports", "corners", "random-walk", "windy", "windy-king", "windy-gusts", "cliff"),
        *("max-bias", "long-walk", "maze", "blocking-maze", "shortcut-maze"),
    ),
    "CS188": ("exits", "four-by-three", "bridge-crossing", "discount-grid"),
    "Tutorials": ("frozen-lake", "frozen-lake-8x8", "taxi", "rooms"),
    # Each has the same table as Gymnasium's own, and needs no Gymnasium.
    "Gymnasium": tuple(
        GYM + name
        for name in (
            *("FrozenLake-v1", "FrozenLake8x8-v1"),
            *("CliffWalking-v1", "CliffWalkingSlippery-v1", "Taxi-v4"),
        )
    ),
}
NAMES = tuple(name for names in GROUPS.values() for name in names)
BUILT_IN = tuple(name for name in NAMES if not name.startswith(GYM))


@cache
def built_in(name: str) -> World:
    return read_world_file(_FOLDER / f"{name.replace(GYM, 'gymnasium/')}.toml")
