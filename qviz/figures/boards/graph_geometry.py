"""Where things go on a graph's board.

A state is a node. Each of its actions is an arrow with a chip on it, and forks there if it has
several next states. The chip shows the action's name on one board, and its value on the other.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import cos, dist, pi, sin
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.geometry import (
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
from qviz.figures.boards.graph_labels import action_label, branches_of, cut_short
from qviz.figures.boards.graph_places import places_of
from qviz.figures.canvas import Json
from qviz.rl.mdp import Floats
from qviz.worlds import GraphWorld, World
from qviz.worlds.world import Travel

MOST_STATES, MOST_ARROWS = 24, 48  # Past either, a graph is shown as its table alone.
FONTS = (26, 22, 19, 17, 15)
NAME_LENGTHS = (14, 10, 7, 5, 3)
LONGEST_LINK = 260  # Pixels.
ROUNDNESS = 3.5  # A node is a superellipse with this exponent, where 2 is an oval.
LOOP = 30  # Pixels between a node and the chip of an action that stays there.
DOT = 9  # The size of a chip that has no room for words.

Entry = tuple[int, int]


class Box(NamedTuple):
    centre: Point
    width: float
    height: float

    def overlaps(self, other: "Box", gap: float = 2) -> bool:
        (x, y), (other_x, other_y) = self.centre, other.centre
        return (
            abs(x - other_x) < (self.width + other.width) / 2 + gap
            and abs(y - other_y) < (self.height + other.height) / 2 + gap
        )


class Nodes(NamedTuple):
    boxes: list[Box]
    names: list[str]


def _are_apart(boxes: list[Box], gap: float) -> bool:
    return not any(one.overlaps(other, gap) for one, other in combinations(boxes, 2))


def _spread(places: Floats, reaches: Floats, room: int, longest: float) -> Floats:
    """Places along one axis, as far apart as they can be while all that each reaches is in view."""
    gaps, spare = places[:, None] - places, room - 2 * MARGIN - reaches[:, None] - reaches
    scale = max(float((spare[gaps > 0] / gaps[gaps > 0]).min(initial=longest)), 0)
    places = places * scale
    centred: Floats = places + (room - (places + reaches).max() - (places - reaches).min()) / 2
    return centred


@lru_cache(maxsize=64)
def is_drawn(world: World) -> bool:
    if not isinstance(world, GraphWorld):
        return True
    if len(world.standable) > MOST_STATES:
        return False
    moves = np.argwhere(world.offered & world.standable[:, None]).tolist()
    return sum(len(branches_of(world, *move)) for move in moves) <= MOST_ARROWS


@dataclass(frozen=True)
class GraphGeometry(Geometry):
    world: GraphWorld
    width: int
    height: int
    type_size: int = SMALLEST_FONT
    name_length: int = NAME_LENGTHS[0]

    @staticmethod
    @lru_cache(maxsize=32)
    def fit(world: GraphWorld, width: int, height: int) -> "GraphGeometry":
        """With the largest type that leaves every chip in its place, or else shorter names."""
        if not is_drawn(world):
            return GraphGeometry(world, width, height)
        for size in FONTS:
            if (geometry := GraphGeometry(world, width, height, size))._is_roomy:
                return geometry
        for length in NAME_LENGTHS:
            geometry = GraphGeometry(world, width, height, SMALLEST_FONT, length)
            if _are_apart(geometry.nodes.boxes, 16):
                break
        return geometry

    @property
    def _is_roomy(self) -> bool:
        chips, nodes = list(self._wanted_chips.values()), self.nodes.boxes
        are_clear = not any(
            chip.overlaps(node, self.font * 0.7) for chip in chips for node in nodes
        )
        is_inside = all(map(self._is_inside, chips))
        return is_inside and are_clear and _are_apart(nodes, self.font) and _are_apart(chips, 2)

    @property
    def font(self) -> int:
        return self.type_size

    @property
    def wedge_digits(self) -> int:
        return 3

    @cached_property
    def nodes(self) -> Nodes:
        font, places = self.font, places_of(self.world)
        names = [cut_short(name, self.name_length) for name in self.world.graph.states]
        widths = [text_width(max(len(name), 4), font) * 0.95 + font for name in names]
        height = 2.3 * font + 8
        loops = [any(move[0] == state for move in self._loops) for state in range(len(names))]
        fans = [self._widest_fan(state) * (font + 8) / 2 for state in range(len(names))]
        heights = np.maximum(height / 2 + 12 + np.array(loops) * (LOOP + font / 2), fans)
        longest = LONGEST_LINK * font / SMALLEST_FONT
        xs = _spread(places[:, 0], np.array(widths) / 2 + 8, self.width, longest)
        ys = _spread(places[:, 1], heights, self.height, longest)
        centres = np.column_stack([xs, ys])
        boxes = [Box((x, y), w, height) for (x, y), w in zip(centres.tolist(), widths, strict=True)]
        return Nodes(boxes, names)

    @cached_property
    def _branches(self) -> dict[Entry, list[int]]:
        """Each move's next states, the likeliest first."""
        moves = ((s, a) for s in self.states_in(0) for a in self.world.choices[s])
        return {move: list(branches_of(self.world, *move)) for move in moves}

    def _aim(self, move: Entry) -> int:
        """The state that a move's arrow heads for: its own only if it goes nowhere else."""
        return next((target for target in self._branches[move] if target != move[0]), move[0])

    @cached_property
    def _fans(self) -> dict[tuple[int, ...], list[Entry]]:
        """The moves between each two states, in either direction."""
        fans = defaultdict(list)
        for move in self._branches:
            fans[tuple(sorted((move[0], self._aim(move))))].append(move)
        return fans

    @property
    def _loops(self) -> list[Entry]:
        return [move for move, targets in self._branches.items() if move[0] in targets]

    def _widest_fan(self, state: int) -> int:
        return max((len(moves) for pair, moves in self._fans.items() if state in pair), default=0)

    @cached_property
    def _wanted_chips(self) -> dict[Entry, Box]:
        chips = {}
        for (one, other), moves in self._fans.items():
            for index, move in enumerate(moves):
                characters = max(len(action_label(self.world, *move)) * 0.88, 4.7)
                size = text_width(1, self.font) * characters + 6, self.font + 5
                if one == other:
                    centre = self._beside(one, index, size)
                else:
                    centre = self._between(one, other, index - (len(moves) - 1) / 2, size)
                chips[move] = Box(centre, *size)
        return chips

    @cached_property
    def chips(self) -> dict[Entry, Box]:
        """Each is as near to its best place as it can be without covering anything."""
        chips: dict[Entry, Box] = {}
        for move, (centre, *size) in self._wanted_chips.items():
            taken = [*self.nodes.boxes, *chips.values()]
            chips[move] = (
                self.free_box(centre, (size[0], size[1]), taken)
                or self.free_box(centre, (DOT, DOT), taken)
                or Box(centre, DOT, DOT)
            )
        return chips

    def _between(self, one: int, other: int, lane: float, size: Point) -> Point:
        start, end = self.centre(one), self.centre(other)
        heading, length = (end[0] - start[0], end[1] - start[1]), dist(start, end) or 1
        across, down = abs(heading[1]) / length or 1e-9, abs(heading[0]) / length or 1e-9
        apart = min((size[0] + 4) / across, (size[1] + 3) / down)
        if abs(lane) == 0.5:  # A pair bows out further, if the gap is too small for its chips.
            gap = length - (self.nodes.boxes[one].width + self.nodes.boxes[other].width) / 2
            clear = self.nodes.boxes[one].height + size[1] + 22
            apart = clear if gap < size[0] + 24 and down > 0.9 else apart * 1.7
        return along(start, heading, length / 2, lane * apart * (1 if heading[0] >= 0 else -1))

    def _beside(self, state: int, index: int, size: Point) -> Point:
        """Above or below its node, on the side that has fewer neighbours."""
        node = self.nodes.boxes[state]
        others = [self.centre(s)[1] for pair in self._fans if state in pair for s in pair]
        side = 1 if sum(others) / len(others) < node.centre[1] - 1 else -1
        side *= (-1) ** index
        reach = node.height / 2 + LOOP + index // 2 * (size[1] + 3)
        return node.centre[0], node.centre[1] + side * reach

    def free_box(self, wanted: Point, size: Point, taken: list[Box], rings: int = 9) -> Box | None:
        for ring in range(rings):
            for turn in range(12 if ring else 1):
                box = Box(along(wanted, (sin(turn * pi / 6), -cos(turn * pi / 6)), 7 * ring), *size)
                if self._is_inside(box) and not any(map(box.overlaps, taken)):
                    return box
        return None

    def _is_inside(self, box: Box) -> bool:
        (left, top), _, (right, bottom), *_ = rectangle(*box)
        return min(left, top, self.width - right, self.height - bottom) >= MARGIN

    def has_words(self, state: int, action: int) -> bool:
        return self.chips[state, action].width > DOT

    @cached_property
    def arrows(self) -> dict[Entry, dict[int, Shape]]:
        """For each move, the line to each of its next states."""
        return {
            move: {target: self._arrow(move, target) for target in targets}
            for move, targets in self._branches.items()
        }

    def _arrow(self, move: Entry, target: int) -> Shape:
        state, chip = move[0], self.chips[move].centre
        start, aim, end = (self.centre(each) for each in (state, self._aim(move), target))
        # Every branch leaves the chip the way that the arrow came to it.
        heading, pull = (aim[0] - start[0], aim[1] - start[1]), dist(start, aim) / 4
        if aim == start:
            heading, pull = (start[1] - chip[1], chip[0] - start[0]), self.nodes.boxes[state].width
        before, after = along(chip, heading, -pull), along(chip, heading, pull)
        if target == state != self._aim(move):
            after = along(chip, heading, pull * 0.2, -self.nodes.boxes[state].height * 1.6)
        going, coming = curve(start, before, chip, 24), curve(chip, after, end, 24)
        return [*self._outside(going[::-1], state)[::-1], *self._outside(coming, target)[1:]]

    def _outside(self, line: Shape, state: int) -> Shape:
        """The part of a line before it enters a node."""
        (x, y), width, height = self.nodes.boxes[state]
        width, height = width / 2 + 2, height / 2 + 2

        def depth(point: Point) -> float:
            sides = abs(point[0] - x) / width, abs(point[1] - y) / height
            return float(sum(side**ROUNDNESS for side in sides) ** (1 / ROUNDNESS))

        inside = next(n for n, point in enumerate(line) if depth(point) < 1)
        if not inside:
            return line[:2]
        (x0, y0), (x1, y1) = last, first = line[inside - 1 : inside + 1]
        share = (depth(last) - 1) / (depth(last) - depth(first))
        return [*line[:inside], (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)]

    def centre(self, state: int) -> Point:
        return self.nodes.boxes[state].centre

    def box(self, state: int, inset: float = 0) -> Shape:
        """An end is square, as in Sutton and Barto."""
        (x, y), width, height = self.nodes.boxes[state]
        width, height = width - 2 * inset, height - 2 * inset
        if not self.world.standable[state]:
            return rectangle((x, y), width, height)
        points = ((cos(turn * pi / 16), sin(turn * pi / 16)) for turn in range(33))
        sizes = (
            ((abs(c) ** ROUNDNESS + abs(s) ** ROUNDNESS) ** (1 / ROUNDNESS), c, s)
            for c, s in points
        )
        return [(x + width / 2 * c / size, y + height / 2 * s / size) for size, c, s in sizes]

    def wedge(self, state: int, action: int) -> Shape:
        return rectangle(*self.chips[state, action])

    def wedge_outline(self, state: int, action: int) -> list[Shape]:
        centre, width, height = self.chips[state, action]
        return [rectangle(centre, width + 3, height + 3)]

    def wedge_label(self, state: int, action: int) -> Point:
        return self.chips[state, action].centre

    def stroke(self, travel: Travel) -> Shape:
        return self.arrows[travel.state, travel.action][travel.landing]

    def describe(self) -> Json:
        boxes = ((*rectangle(*box)[0], box.width, box.height) for box in self.nodes.boxes)
        return {"width": self.width, "height": self.height, "nodes": list(map(list, boxes))}


def is_a_line(world: GraphWorld) -> bool:
    """Whether it is drawn so flat that it is best given the whole width."""
    across, down = np.ptp(places_of(world), axis=0)
    fan = max(map(GraphGeometry(world, 0, 0)._widest_fan, range(len(world.standable))))
    return bool(down < across / 5) and len(world.standable) > 2 and fan <= 4
