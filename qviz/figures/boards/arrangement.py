"""How the two boards share the available space."""

from typing import NamedTuple

from qviz.figures.boards.geometry import WIDE_WORLD, Geometry
from qviz.worlds.grid import Grid

HEADING = 26  # Pixels above each board. Keep in step with boards.css.
GAP = 14
WORLD_SHARES = (0.5, 0.46, 0.42, 0.4, 0.38)


class Arrangement(NamedTuple):
    stacked: bool
    world: Geometry
    values: Geometry


def arrange(grid: Grid, width: int, height: int, alone: bool = False) -> Arrangement:
    """Side by side, or stacked for a wide world or a tall space. `alone` sizes each to fill it."""
    if alone or (grid.width < WIDE_WORLD * grid.height and width >= height):
        board = Geometry.fit(grid, width if alone else (width - GAP) // 2, height - HEADING)
        return Arrangement(False, board, board)

    def split(share: float) -> Arrangement:
        room = height - 2 * HEADING
        world = Geometry.fit(grid, width, int(room * share))
        return Arrangement(True, world, Geometry.fit(grid, width, room - world.height))

    # The world gives up some height if that lets the Q-values show their numbers.
    splits = [split(share) for share in WORLD_SHARES]
    return next((split for split in splits if split.values.wedge_digits), splits[0])
