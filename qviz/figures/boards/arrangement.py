"""How the boards share the available space. qviz/player/styles/boards.css has the same sizes."""

from typing import Literal, NamedTuple

from qviz.figures.boards.geometry import WIDE_WORLD, Geometry
from qviz.worlds.grid import Grid

HEADING = 26  # Pixels above each board.
GAP = 14
WORLD_SHARES = (0.5, 0.46, 0.42, 0.4, 0.38, 0.36)
NARROW = 560  # Below this width, as on a phone, nothing goes side by side.
# The summary that each of two learners has beside or below its board.
SUMMARY_WIDTH, SUMMARY_HEIGHT, EQUATION_HEIGHT = 340, 76, 82


class Arrangement(NamedTuple):
    layout: Literal["row", "column"]  # Of one learner's two boards, or of two learners.
    world: Geometry
    values: Geometry


def arrange(grid: Grid, width: int, height: int, alone: bool = False) -> Arrangement:
    """Side by side, or stacked for a wide world or a tall space. `alone` sizes each to fill it."""
    if alone or (grid.width < WIDE_WORLD * grid.height and width >= height):
        board = Geometry.fit(grid, width if alone else (width - GAP) // 2, height - HEADING)
        return Arrangement("row", board, board)

    def split(share: float) -> Arrangement:
        room = height - 2 * HEADING
        world = Geometry.fit(grid, width, int(room * share))
        return Arrangement("column", world, Geometry.fit(grid, width, room - world.height))

    # The world gives up some height if that lets the Q-values show their numbers.
    splits = [split(share) for share in WORLD_SHARES]
    return next((split for split in splits if split.values.wedge_digits), splits[0])


def arrange_two(grid: Grid, width: int, height: int, with_equation: bool) -> Arrangement:
    """A board and a summary for each of two learners, whichever way gives the larger cells."""
    summary = SUMMARY_HEIGHT + EQUATION_HEIGHT * with_equation
    half = (height - GAP // 2) // 2
    if width < NARROW:
        board = Geometry.fit(grid, width, max(half - summary, width // 2))
        return Arrangement("column", board, board)
    across = Geometry.fit(grid, (width - GAP) // 2, height - HEADING - summary - 4)
    down = Geometry.fit(grid, width - SUMMARY_WIDTH - GAP, half - HEADING)
    if half >= summary + HEADING and _cell_area(down) > _cell_area(across):
        return Arrangement("column", down, down)
    return Arrangement("row", across, across)


def _cell_area(board: Geometry) -> int:
    return board.cell_width * board.cell_height
