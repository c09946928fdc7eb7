"""How a cell of the world board is shared among its arrows, its number and the trail."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil, dist
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.geometry import Geometry, Point, Shape, text_width


class CellPlan(NamedTuple):
    """Where a cell's arrows and number go, measured from its corner, so that they never touch."""

    anchor: Point
    reach: float
    number: Point | None
    digits: int


def plan_cell(geometry: Geometry) -> CellPlan:
    width, height, font = geometry.cell_width, geometry.cell_height, geometry.font
    reach = min(width, height) * 0.34
    for digits in (3, 2):
        number = text_width(digits + 2, font)
        corner = (width - number / 2 - 2, height - font / 2 - 4)
        if width / 2 - number - 2 >= reach * 0.25 and height / 2 - font - 4 >= reach * 0.3:
            return CellPlan((width / 2, height / 2), reach, corner, digits)
    if height >= font + 4 and width >= height + number + 4:
        reach = height * 0.44
        anchor = (min(width / 2, width - number - reach - 4), height / 2)
        return CellPlan(anchor, reach, (corner[0], height / 2), digits)
    if height >= font + 26 and width >= number + 4:
        above = (height - font - 2) / 2
        reach = min(above, width / 2) * 0.88
        return CellPlan((width / 2, above + 1), reach, (width / 2, corner[1] + 1), digits)
    return CellPlan((width / 2, height / 2), min(width, height) * 0.44, None, 0)


def between_numbers(
    geometry: Geometry, plan: CellPlan, start: Point, end: Point
) -> Iterator[Shape]:
    """The segments of a line that do not cross any cell's number."""

    def is_clear(point: Point) -> bool:
        if not plan.number:
            return True
        (x, y), (middle, level) = geometry.offset(point), plan.number
        width = text_width(plan.digits + 2, geometry.font)
        return abs(x - middle) >= width / 2 or abs(y - level) >= geometry.font / 2

    pixels = map(tuple, np.linspace(start, end, ceil(dist(start, end)) + 1).tolist())
    for clear, (first, *rest) in groupby(pixels, is_clear):
        if clear and rest:
            yield [first, rest[-1]]
