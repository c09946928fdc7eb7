"""How a cell is shared out, so that no arrow, line or outline covers a number."""

from math import hypot
from typing import NamedTuple

from qviz.figures.boards.geometry import Point, text_width
from qviz.figures.boards.map_geometry import DIGIT_HEIGHT, MapGeometry

# As shares of an arrow's reach from the middle of its cell.
AGENT_RADIUS, HALF_AN_ARROWHEAD = 0.82, 0.35
SMALLEST_HALF_HEAD = 6.5  # Pixels.
EDGE = 4  # Pixels between a corner's words and the edges of its cell.


class CellPlan(NamedTuple):
    """The world board's cells have their arrows in the middle, and words in their corners."""

    reach: float
    number: Point | None  # Measured from the cell's top left corner.
    digits: int
    lift: float = 0  # Of the arrows above the middle.


def plan_cell(geometry: MapGeometry) -> CellPlan:
    width, height, font = geometry.cell_width, geometry.cell_height, geometry.font
    reach = min(width, height) * 0.33
    # In a wind, and with diagonal moves, lines run through the corners.
    is_slanted = any(geometry.grid.wind) or geometry.grid.has_diagonals
    for digits in () if is_slanted else (3, 2):
        if corner_fits(geometry, reach, across := text_width(digits + 2, font) * 0.94):
            corner = width - across / 2 - EDGE, height - font * DIGIT_HEIGHT / 2 - EDGE - 1
            return CellPlan(reach, corner, digits)
    return CellPlan(min(width, height) * 0.42, None, 0)


def plan_still_cell(geometry: MapGeometry) -> CellPlan:
    """With no agent and no path, a number that fits in no corner can go below the arrows."""
    plan, font = plan_cell(geometry), geometry.font
    width, height = geometry.cell_width, geometry.cell_height
    if plan.number or height < font + 26 or width < text_width(4, font) + EDGE:
        return plan
    above = (height - font - 2) / 2
    number = width / 2, height - font / 2 - 3
    return CellPlan(min(above, width / 2) * 0.88, number, 2, lift=font / 2)


def half_an_arrowhead(reach: float) -> float:
    """Half the width of those on the path, which are the widest things beside a cell's corners."""
    return max(reach * HALF_AN_ARROWHEAD, SMALLEST_HALF_HEAD)


def corner_fits(geometry: MapGeometry, reach: float, across: float) -> bool:
    """Whether words this wide, in a corner, are clear of the agent, the arrows and the path."""
    x = geometry.cell_width / 2 - across - EDGE
    y = geometry.cell_height / 2 - geometry.font * DIGIT_HEIGHT - EDGE
    return min(x, y) >= half_an_arrowhead(reach) and hypot(x, y) >= reach * AGENT_RADIUS
