"""How a map's cell is cut into a wedge for each action, measured from the cell's middle."""

from typing import NamedTuple

from qviz.figures.boards.geometry import Point, Shape, rectangle, text_width, toward
from qviz.worlds import MapWorld
from qviz.worlds.grid import DIRECTIONS, STAY

STAY_BAR = 7  # Pixels, below the one number of a small cell.


class Wedges(NamedTuple):
    shapes: list[Shape]
    labels: list[Point]
    digits: int  # How many each number has room for: 3, 2 or none.
    middle: Shape  # For one number, where there is no room for all. It may be empty.


def cut_cell(world: MapWorld, width: int, height: int, font: int) -> Wedges:
    """Actions that go nowhere, as Taxi's last two do, share a strip along the bottom."""
    sides = [side for side in world.directions if side is not None]
    if not (others := len(world.actions) - len(sides)):
        return _by_direction(sides, width, height, font)
    strip = max(height // 4, min(font + 1, height // 3))
    shapes, labels, digits, middle = _by_direction(sides, width, height - strip, font)
    *shapes, labels, middle = (
        [(x, y - strip / 2) for x, y in shape] for shape in (*shapes, labels, middle)
    )
    below = [(width * ((n + 0.5) / others - 0.5), (height - strip) / 2) for n in range(others)]
    shapes += (rectangle(label, width / others, strip) for label in below)
    return Wedges(shapes, labels + below, digits, middle)


def _by_direction(sides: list[int], width: int, height: int, font: int) -> Wedges:
    """Quarters for four moves, and otherwise three rows of three."""
    across = 2 if len(sides) == 4 else 3
    fitting = (d for d in (3, 2) if across * text_width(d + 2, font) + 14 - 3 * across <= width)
    digits = next(fitting, 0) if height >= 3 * (font + 1) else 0

    box = text_width(4, font) + 3, font + 3 + STAY_BAR * (STAY in sides)
    has_middle = not digits and width >= box[0] + 12 and height >= box[1] + 12
    if len(sides) == 4:
        inner = rectangle((0, 0), *box) if has_middle else [(0.0, 0.0)] * 5
        return _quarters(sides, rectangle((0, 0), width, height), inner, digits, font, has_middle)
    if has_middle:
        return _round_a_middle(sides, (width, height), box)
    steps = [DIRECTIONS[side] for side in sides]
    labels = [(right * width / 3, down * height / 3) for down, right in steps]
    return Wedges([rectangle(label, width / 3, height / 3) for label in labels], labels, digits, [])


def _quarters(
    sides: list[int], outer: Shape, inner: Shape, digits: int, font: int, has_middle: bool
) -> Wedges:
    half_width, half_height = outer[2]
    number = text_width(digits + 2, font) if digits else 0
    reach = half_height * 0.66, min(half_width * 0.62, half_width - number / 2 - 2)
    shapes = [
        [inner[side], *outer[side : side + 2], *[inner[side + 1]] * has_middle, inner[side]]
        for side in sides
    ]
    labels = [toward((0, 0), side, reach[side % 2]) for side in sides]
    return Wedges(shapes, labels, digits, inner if has_middle else [])


def _round_a_middle(sides: list[int], cell: Point, box: Point) -> Wedges:
    """Each wedge runs from a part of the middle box's edge to the same part of the cell's."""
    shapes, bar = [], STAY_BAR * (STAY in sides)
    for side in sides:
        if side == STAY:
            shapes.append(rectangle((0, (box[1] - bar) / 2), box[0], bar))
            continue
        down, right = DIRECTIONS[side]
        if down and right:
            edge = [(right * 0.36, down), (right, down), (right, down * 0.36)]
        else:
            edge = [(right or end, down or end) for end in (-0.36, 0.36)]
        inner, outer = ([(x * w / 2, y * h / 2) for x, y in edge] for w, h in (box, cell))
        shapes.append([inner[0], *outer, *inner[::-1]])
    middle = rectangle((0, -bar / 2), box[0], box[1] - bar)
    return Wedges(shapes, [(0, 0)] * len(sides), 0, middle)
