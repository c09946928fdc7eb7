"""Where things go on a board, in pixels from its top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from qviz.figures.canvas import Json
from qviz.worlds.grid import DIRECTIONS, Grid

Point = tuple[float, float]
Shape = list[Point]

MARGIN = 3  # Room for an outline on an outer cell.
WIND_STRIP = 20
SMALLEST_FONT, LARGEST_FONT = 14, 30
CHARACTER_WIDTH = 0.53  # Of the font size, for a bold digit.
WIDE_WORLD = 2  # A world is wide if it has at least this many times as many columns as rows.


def joined(shapes: Iterable[Shape]) -> Json:
    """Shapes as one trace's points, with a gap after each.

    Boards cache thousands of these, so they are tuples of shared floats, which take little memory
    and which the garbage collector can skip.
    """
    xs: list[float | None] = []
    ys: list[float | None] = []
    for shape in shapes:
        xs += [_pixels(round(x * 10)) for x, _ in shape] + [None]
        ys += [_pixels(round(y * 10)) for _, y in shape] + [None]
    return {"x": tuple(xs), "y": tuple(ys)}


@lru_cache(maxsize=20_000)
def _pixels(tenths: int) -> float:
    return tenths / 10


def toward(point: Point, direction: int, distance: float, aside: float = 0) -> Point:
    down, right = DIRECTIONS[direction]
    return point[0] + right * distance - down * aside, point[1] + down * distance + right * aside


def text_width(characters: int, font: float) -> float:
    return characters * CHARACTER_WIDTH * font


@dataclass(frozen=True)
class Geometry:
    """A grid with cells of a given size."""

    grid: Grid
    cell_width: int
    cell_height: int

    @classmethod
    def fit(cls, grid: Grid, width: int, height: int) -> "Geometry":
        """The largest cells that fit. They may be wider than tall, as numbers are."""
        widest = 3 if grid.width >= WIDE_WORLD * grid.height else 1.5
        cell_width = max((width - 2 * MARGIN) // grid.width, 1)
        cell_height = max((height - 2 * MARGIN - _strip(grid)) // grid.height, 1)
        return cls(
            grid,
            min(cell_width, int(cell_height * widest)),
            min(cell_height, int(cell_width * 1.1)),
        )

    @property
    def width(self) -> int:
        return self.cell_width * self.grid.width + 2 * MARGIN

    @property
    def height(self) -> int:
        return self.cell_height * self.grid.height + 2 * MARGIN + _strip(self.grid)

    @cached_property
    def font(self) -> int:
        roomy = int(min(self.cell_width / 6, self.cell_height / 4.4))
        return min(max(roomy, SMALLEST_FONT), LARGEST_FONT)

    @cached_property
    def wedge_digits(self) -> int:
        """How many digits each of a cell's four numbers has room for: 3, 2 or none."""
        if self.cell_height < 3 * (self.font + 1):
            return 0
        widths = {digits: 2 * text_width(digits + 2, self.font) + 8 for digits in (3, 2)}
        return next((digits for digits, width in widths.items() if width <= self.cell_width), 0)

    def corner(self, state: int) -> Point:
        row, column = divmod(state, self.grid.width)
        return MARGIN + column * self.cell_width, MARGIN + row * self.cell_height

    def within(self, state: int, offset: Point) -> Point:
        left, top = self.corner(state)
        return left + offset[0], top + offset[1]

    def offset(self, point: Point) -> Point:
        """A point's position relative to the top left corner of its cell."""
        return (point[0] - MARGIN) % self.cell_width, (point[1] - MARGIN) % self.cell_height

    def centre(self, state: int) -> Point:
        return self.within(state, (self.cell_width / 2, self.cell_height / 2))

    def box(self, state: int, inset: float = 0) -> Shape:
        """A cell's corners, clockwise from the top left and back to it."""
        left, top = self.within(state, (inset, inset))
        right, bottom = self.within(state, (self.cell_width - inset, self.cell_height - inset))
        return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]

    def wedge(self, state: int, action: int) -> Shape:
        """The quarter of a cell on the side that an action leaves by, less any of its middle."""
        if not self.has_middle:
            return [centre := self.centre(state), *self.box(state)[action : action + 2], centre]
        first, second = self.middle(state)[action : action + 2]
        return [first, *self.box(state)[action : action + 2], second, first]

    @cached_property
    def has_middle(self) -> bool:
        """Whether a cell that has no room for four numbers has a box in its middle for one."""
        across, down = self._middle_size
        is_roomy = self.cell_width >= across + 12 and self.cell_height >= down + 12
        return is_roomy and not self.wedge_digits

    @property
    def _middle_size(self) -> Point:
        return text_width(4, self.font) + 3, self.font + 3

    def middle(self, state: int) -> Shape:
        (x, y), (across, down) = self.centre(state), self._middle_size
        corners = (-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)
        return [(x + side * across / 2, y + level * down / 2) for side, level in corners]

    def wedge_label(self, state: int, action: int) -> Point:
        if action % 2:
            number = text_width(self.wedge_digits + 2, self.font) if self.wedge_digits else 0
            reach = min(self.cell_width * 0.31, (self.cell_width - number) / 2 - 2)
        else:
            reach = self.cell_height * 0.33
        return toward(self.centre(state), action, reach)

    def describe(self) -> Json:
        """What the browser needs to tell which cell the pointer is over."""
        return {
            "margin": MARGIN,
            "cellWidth": self.cell_width,
            "cellHeight": self.cell_height,
            "columns": self.grid.width,
            "rows": self.grid.height,
            "width": self.width,
            "height": self.height,
        }


def _strip(grid: Grid) -> int:
    return WIND_STRIP if any(grid.wind) else 0
