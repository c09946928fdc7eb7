"""How the boards share the available space. qviz/player/styles/boards.css has the same sizes."""

from typing import Literal, NamedTuple

from qviz.figures.boards.geometry import Geometry
from qviz.figures.boards.graph_geometry import GraphGeometry, is_a_line, is_drawn
from qviz.figures.boards.map_geometry import MapGeometry, is_wide
from qviz.worlds import GraphWorld, MapWorld, World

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


def fit(world: World, width: int, height: int) -> Geometry:
    if isinstance(world, MapWorld):
        return MapGeometry.fit(world, width, height)
    assert isinstance(world, GraphWorld)
    return GraphGeometry(world, width, max(height, 1))


def arrange(world: World, width: int, height: int, alone: bool = False) -> Arrangement:
    """Side by side, or stacked for a wide world or a tall space. `alone` sizes each to fill it."""
    if not is_drawn(world):
        return Arrangement("column", fit(world, width, 0), fit(world, width, height - 2 * HEADING))
    if alone or (not _is_wide(world) and width >= height):
        board = fit(world, width if alone else (width - GAP) // 2, height - HEADING)
        return Arrangement("row", board, board)

    def split(share: float) -> Arrangement:
        room = height - 2 * HEADING
        board = fit(world, width, int(room * share))
        return Arrangement("column", board, fit(world, width, room - board.height))

    # The world gives up some height if that lets the Q-values show their numbers.
    splits = [split(share) for share in WORLD_SHARES]
    return next((split for split in splits if split.values.wedge_digits), splits[0])


def arrange_two(world: World, width: int, height: int, with_equation: bool) -> Arrangement:
    """A board and a summary for each of two learners, whichever way gives the larger cells."""
    summary = SUMMARY_HEIGHT + EQUATION_HEIGHT * with_equation
    half = (height - GAP // 2) // 2
    if width < NARROW:
        board = fit(world, width, max(half - summary, width // 2))
        return Arrangement("column", board, board)
    across = fit(world, (width - GAP) // 2, height - HEADING - summary - 4)
    down = fit(world, width - SUMMARY_WIDTH - GAP, half - HEADING)
    if isinstance(across, MapGeometry) and isinstance(down, MapGeometry):
        is_better_down = down.cell_width * down.cell_height > across.cell_width * across.cell_height
    else:
        is_better_down = is_drawn(world) and _is_wide(world)
    if half >= summary + HEADING and is_better_down:
        return Arrangement("column", down, down)
    return Arrangement("row", across, across)


def _is_wide(world: World) -> bool:
    if isinstance(world, MapWorld):
        return is_wide(world.grid)
    return isinstance(world, GraphWorld) and is_a_line(world)
