"""Where things go on a board that is a grid of cells."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from math import ceil, dist

import numpy as np

from qviz.figures.boards.geometry import (
    LARGEST_FONT,
    MARGIN,
    SMALLEST_FONT,
    Geometry,
    Point,
    Shape,
    along,
    curve,
    rectangle,
    text_width,
)
from qviz.figures.boards.wedges import Wedges, cut_cell
from qviz.figures.canvas import Json
from qviz.worlds import MapWorld
from qviz.worlds.grid import DIRECTIONS, Grid
from qviz.worlds.world import Travel

STRIP = 20  # Pixels below the cells, for the wind or for Taxi's passenger.
WIDE_WORLD = 2  # A world is wide if it has at least this many times as many columns as rows.
DIGIT_HEIGHT = 0.72  # Of the font size.
SHORTEST_LINE = 7  # Pixels. Less would look like the dot of an untried move.


@dataclass(frozen=True)
class MapGeometry(Geometry):
    world: MapWorld
    cell_width: int
    cell_height: int

    def __post_init__(self) -> None:
        grid = self.grid
        width, height = self.cell_width * grid.width, self.cell_height * grid.height
        vars(self).update(
            width=width + 2 * MARGIN,
            height=height + 2 * MARGIN + _strip(self.world),
            layers=self.world.layers,
        )

    @classmethod
    def fit(cls, world: MapWorld, width: int, height: int) -> "MapGeometry":
        """The largest cells that fit. They may be wider than tall, as numbers are."""
        grid = world.grid
        widest = 3 if is_wide(grid) else 1.5
        cell_width = max((width - 2 * MARGIN) // grid.width, 1)
        cell_height = max((height - 2 * MARGIN - _strip(world)) // grid.height, 1)
        return cls(
            world.layout,
            min(cell_width, int(cell_height * widest)),
            min(cell_height, int(cell_width * 1.1)),
        )

    @property
    def grid(self) -> Grid:
        return self.world.grid

    @cached_property
    def font(self) -> int:
        across = 8.4 if self.grid.has_diagonals else 6
        roomy = int(
            min(self.cell_width / across, self.cell_height / (5.6 if self.layers > 1 else 4.4))
        )
        return min(max(roomy, SMALLEST_FONT), LARGEST_FONT)

    @cached_property
    def wedges(self) -> Wedges:
        return cut_cell(self.world, self.cell_width, self.cell_height, self.font)

    @property
    def wedge_digits(self) -> int:
        return self.wedges.digits

    def corner(self, state: int) -> Point:
        row, column = divmod(state // self.layers, self.grid.width)
        return MARGIN + column * self.cell_width, MARGIN + row * self.cell_height

    def within(self, state: int, offset: Point) -> Point:
        left, top = self.corner(state)
        return left + offset[0], top + offset[1]

    def centre(self, state: int) -> Point:
        return self.within(state, (self.cell_width / 2, self.cell_height / 2))

    def around(self, state: int, shape: Shape) -> Shape:
        """A shape that is measured from the middle of a cell."""
        across, down = self.centre(state)
        return [(across + x, down + y) for x, y in shape]

    def box(self, state: int, inset: float = 0) -> Shape:
        size = self.cell_width - 2 * inset, self.cell_height - 2 * inset
        return rectangle(self.centre(state), *size)

    def wedge(self, state: int, action: int) -> Shape:
        """The part of a cell that an action leaves by. A lone action has the whole cell."""
        if self._is_whole(state):
            return self.box(state)
        return self.around(state, self.wedges.shapes[action])

    def wedge_label(self, state: int, action: int) -> Point:
        label = (0, 0) if self._is_whole(state) else self.wedges.labels[action]
        return self.around(state, [label])[0]

    def wedge_outline(self, state: int, action: int) -> list[Shape]:
        if self._is_whole(state):
            return [self.box(state)]
        return [self.around(state, line) for line in _clear_of_numbers(self, action)]

    def middle(self, state: int) -> Shape:
        return self.around(state, self.wedges.middle)

    def _is_whole(self, state: int) -> bool:
        return len(self.world.choices[state]) == 1

    def heading(self, direction: int) -> Point:
        """From the middle of a cell to its edge or corner."""
        down, right = DIRECTIONS[direction]
        return right * self.cell_width / 2, down * self.cell_height / 2

    def stub(self, state: int, direction: int) -> Shape:
        return self.around(state, [(0, 0), self.heading(direction)])

    def stroke(self, travel: Travel) -> Shape:
        """It stops at the edge of a wall, or of a tile that has a label."""
        start, end = self.centre(travel.state), self.centre(travel.landing)
        if start == end:
            return (
                [start, end]
                if travel.direction is None
                else self.stub(travel.state, travel.direction)
            )
        if self.world.tile(travel.state).kind == "jump":
            return self.jump_line(travel.state, travel.landing)
        if self.world.standable[travel.landing]:
            return [start, end]
        dx, dy = end[0] - start[0], end[1] - start[1]
        share = 1 - 0.42 / max(abs(dx) / self.cell_width, abs(dy) / self.cell_height)
        return [start, (start[0] + dx * share, start[1] + dy * share)]

    def jump_line(self, state: int, landing: int) -> Shape:
        """It bows out, clear of the walk back and of the corners that have numbers."""
        start, end = self.centre(state), self.centre(landing)
        heading, bow = (
            (end[0] - start[0], end[1] - start[1]),
            min(self.cell_width, self.cell_height),
        )
        side = 1 if heading[1] > 0 or (heading[1] == 0 and heading[0] < 0) else -1
        return curve(start, along(start, heading, dist(start, end) / 2, side * bow * 0.7), end)

    def describe(self) -> Json:
        return {
            "margin": MARGIN,
            "cellWidth": self.cell_width,
            "cellHeight": self.cell_height,
            "columns": self.grid.width,
            "rows": self.grid.height,
            "layers": self.layers,
            "width": self.width,
            "height": self.height,
        }


def is_wide(grid: Grid) -> bool:
    return grid.width >= WIDE_WORLD * grid.height


def _strip(world: MapWorld) -> int:
    return STRIP if any(world.grid.wind) or world.layers > 1 else 0


@lru_cache(maxsize=256)
def _clear_of_numbers(geometry: MapGeometry, action: int) -> list[Shape]:
    """Lines round a wedge, with gaps where numbers come close."""
    wedges, font = geometry.wedges, geometry.font
    if not wedges.digits or geometry.grid.has_diagonals:
        return [wedges.shapes[action]]
    labels = np.array(wedges.labels)
    size = text_width(wedges.digits + 2, font), font * DIGIT_HEIGHT
    lines: list[Shape] = []
    for start, end in pairwise(wedges.shapes[action]):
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
