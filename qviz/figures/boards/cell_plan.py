"""How a cell is shared out, so that no arrow, line or outline covers a number."""

from functools import lru_cache
from itertools import groupby, pairwise
from math import ceil, dist, hypot
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.geometry import Geometry, Point, Shape, text_width
from qviz.worlds.grid import ACTIONS

# As shares of an arrow's reach from the middle of its cell.
AGENT_RADIUS, HALF_AN_ARROWHEAD = 0.82, 0.35
SMALLEST_HALF_HEAD = 6.5  # Pixels.
DIGIT_HEIGHT = 0.72  # Of the font size.
SHORTEST_LINE = 7  # Pixels. Less would look like the dot of an untried move.
EDGE = 4  # Pixels between a corner's words and the edges of its cell.


class CellPlan(NamedTuple):
    """The world board's cells have their arrows in the middle, and words in their corners."""

    reach: float
    number: Point | None  # Measured from the cell's top left corner.
    digits: int
    lift: float = 0  # Of the arrows above the middle.


def plan_cell(geometry: Geometry) -> CellPlan:
    width, height, font = geometry.cell_width, geometry.cell_height, geometry.font
    reach = min(width, height) * 0.33
    # In a wind, moves run slantwise through the corners.
    for digits in () if any(geometry.grid.wind) else (3, 2):
        if corner_fits(geometry, reach, across := text_width(digits + 2, font) * 0.94):
            corner = width - across / 2 - EDGE, height - font * DIGIT_HEIGHT / 2 - EDGE - 1
            return CellPlan(reach, corner, digits)
    return CellPlan(min(width, height) * 0.42, None, 0)


def plan_still_cell(geometry: Geometry) -> CellPlan:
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


def corner_fits(geometry: Geometry, reach: float, across: float) -> bool:
    """Whether words this wide, in a corner, are clear of the agent, the arrows and the path."""
    x = geometry.cell_width / 2 - across - EDGE
    y = geometry.cell_height / 2 - geometry.font * DIGIT_HEIGHT - EDGE
    return min(x, y) >= half_an_arrowhead(reach) and hypot(x, y) >= reach * AGENT_RADIUS


@lru_cache(maxsize=256)
def wedge_outline(geometry: Geometry, action: int) -> list[Shape]:
    """Lines round a wedge, from its cell's top left corner, with gaps where numbers come close."""
    origin = np.array(geometry.corner(0))
    corners = np.array(geometry.wedge(0, action)) - origin
    if not geometry.wedge_digits:
        return [list(map(tuple, corners.tolist()))]
    labels = np.array([geometry.wedge_label(0, a) for a in range(len(ACTIONS))]) - origin
    size = text_width(geometry.wedge_digits + 2, geometry.font), geometry.font * DIGIT_HEIGHT
    lines: list[Shape] = []
    for start, end in pairwise(corners):
        pixels = np.linspace(start, end, ceil(dist(start, end)) + 1)
        near = (abs(pixels[:, None] - labels) < np.array(size) / 2 + (2, 1)).all(axis=2).any(axis=1)
        for is_near, run in groupby(
            zip(near, map(tuple, pixels.tolist()), strict=True), lambda p: p[0]
        ):
            points = [point for _, point in run]
            if is_near or len(points) < SHORTEST_LINE:
                continue
            if lines and lines[-1][-1] == points[0]:
                lines[-1].append(points[-1])
            else:
                lines.append([points[0], points[-1]])
    return lines
