"""Where things go on a board, in pixels from its top left corner."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from math import dist, hypot

from qviz.figures.canvas import Json
from qviz.worlds import World
from qviz.worlds.grid import DIRECTIONS
from qviz.worlds.world import Travel

Point = tuple[float, float]
Shape = list[Point]

MARGIN = 3  # Room for an outline on an outer cell.
SMALLEST_FONT, LARGEST_FONT = 14, 30
CHARACTER_WIDTH = 0.53  # Of the font size, for a bold digit.


class Geometry(ABC):
    """A world's layout at a given size. Each state has a box, and each of its actions a wedge."""

    world: World
    width: int
    height: int
    layers = 1  # How many states share each cell. Only one layer of them shows at a time.

    @property
    @abstractmethod
    def font(self) -> int: ...

    @property
    @abstractmethod
    def wedge_digits(self) -> int:
        """How many digits each action's number has room for: 3, 2 or none."""

    @abstractmethod
    def centre(self, state: int) -> Point: ...

    @abstractmethod
    def box(self, state: int, inset: float = 0) -> Shape:
        """A state's outline, which ends where it began."""

    @abstractmethod
    def wedge(self, state: int, action: int) -> Shape:
        """The shape that shows an action's value."""

    @abstractmethod
    def wedge_label(self, state: int, action: int) -> Point: ...

    @abstractmethod
    def stroke(self, travel: Travel) -> Shape:
        """A move's line."""

    @abstractmethod
    def describe(self) -> Json:
        """What the browser needs to tell which state the pointer is over."""

    def wedge_outline(self, state: int, action: int) -> list[Shape]:
        return [self.wedge(state, action)]

    def middle(self, state: int) -> Shape:
        """The place for one number, in a cell that has no room for all. It may have none."""
        return []

    def states_in(self, layer: int) -> list[int]:
        """The states that the agent can stand on, and that are drawn together."""
        states = range(layer, len(self.world.standable), self.layers)
        return [state for state in states if self.world.standable[state]]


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
    return along(point, (right, down), distance, aside)


def along(point: Point, heading: Point, distance: float, aside: float = 0) -> Point:
    length = hypot(*heading) or 1
    x, y = heading[0] / length, heading[1] / length
    return point[0] + x * distance - y * aside, point[1] + y * distance + x * aside


def rectangle(centre: Point, width: float, height: float) -> Shape:
    """Its corners, clockwise from the top left and back to it."""
    corners = (-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)
    return [(centre[0] + x * width / 2, centre[1] + y * height / 2) for x, y in corners]


def curve(start: Point, pull: Point, end: Point, pieces: int = 14) -> Shape:
    """A line from start to end that bends toward `pull`: a quadratic Bézier curve."""
    shares = (piece / pieces for piece in range(pieces + 1))
    weights = (((1 - t) ** 2, 2 * t * (1 - t), t**2) for t in shares)
    return [
        (a * start[0] + b * pull[0] + c * end[0], a * start[1] + b * pull[1] + c * end[1])
        for a, b, c in weights
    ]


def length_of(line: Shape) -> float:
    return sum(dist(*ends) for ends in pairwise(line))


def arrowhead(line: Shape, half: float, distance: float | None = None) -> Shape:
    """A head of this half width, with its tip at a line's end or at a distance along it."""
    left = length_of(line) if distance is None else distance
    pieces = [ends for ends in pairwise(line) if ends[0] != ends[1]] or [(line[0], line[0])]
    while len(pieces) > 1 and left > (length := dist(*pieces[0])):
        left, pieces = left - length, pieces[1:]
    start, end = pieces[0]
    heading, back = (end[0] - start[0], end[1] - start[1]), left - 2 * half
    corners = (back, half), (left, 0), (back, -half), (back, half)
    return [along(start, heading, *corner) for corner in corners]


def text_width(characters: int, font: float) -> float:
    return characters * CHARACTER_WIDTH * font
