"""Where things go on a graph's board.

A state is a node. Each of its actions is an arrow with a chip on it, and forks there if it has
several next states. The chip shows the action's name on one board, and its value on the other.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import cos, dist, pi, sin

import numpy as np

from qviz.figures.boards.geometry import Geometry, Point, Shape, along, curve, rectangle
from qviz.figures.boards.graph_labels import branches_of
from qviz.figures.boards.graph_places import places_of
from qviz.figures.boards.graph_plan import Box, Entry, GraphPlan, best_plan
from qviz.figures.canvas import Json
from qviz.worlds import GraphWorld, World
from qviz.worlds.world import Travel

MOST_STATES, MOST_ARROWS = 24, 48  # Past either, a graph is shown as its table alone.
ROUNDNESS = 4.5  # A node is a superellipse with this exponent, where 2 is an oval.
DOT = 9  # The size of a chip that has no room for words.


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

    @cached_property
    def plan(self) -> GraphPlan:
        return best_plan(self.world, self.width, self.height)

    @property
    def font(self) -> int:
        return self.plan.font

    @property
    def wedge_digits(self) -> int:
        return 3

    @cached_property
    def chips(self) -> dict[Entry, Box]:
        """Each is as near to its best place as it can be without covering anything."""
        chips: dict[Entry, Box] = {}
        for move, wanted in self.plan.chips.items():
            taken, dot = [*self.plan.nodes, *chips.values()], Box(wanted.centre, DOT, DOT)
            chips[move] = self.free_box(wanted, taken) or self.free_box(dot, taken) or dot
        return chips

    def free_box(self, wanted: Box, taken: list[Box], rings: int = 14) -> Box | None:
        for ring in range(rings):
            for turn in range(12 if ring else 1):
                heading = sin(turn * pi / 6), -cos(turn * pi / 6)
                box = wanted._replace(centre=along(wanted.centre, heading, 7 * ring))
                if self.plan.holds(box) and not any(map(box.overlaps, taken)):
                    return box
        return None

    def has_words(self, state: int, action: int) -> bool:
        return self.chips[state, action].width > DOT

    @cached_property
    def arrows(self) -> dict[Entry, dict[int, Shape]]:
        """For each move, the line to each of its next states."""
        return {
            move: {target: self._arrow(move, target) for target in targets}
            for move, targets in self.plan.branches.items()
        }

    def _arrow(self, move: Entry, target: int) -> Shape:
        (state, _), (chip, chip_width, _), plan = move, self.chips[move], self.plan
        start, aim, end = (self.centre(each) for each in (state, plan.aim(move), target))
        # Every branch leaves the chip the way that the arrow came to it.
        heading, pull = (aim[0] - start[0], aim[1] - start[1]), dist(start, aim) / 4
        if plan.aim(move) == state:
            heading = start[1] - chip[1], chip[0] - start[0]
            pull = max(chip_width * abs(along((0, 0), heading, 1)[0]) * 1.15, self.font * 4)
        before, after = along(chip, heading, -pull), along(chip, heading, pull)
        if target == state != plan.aim(move):  # It turns back on the outside of its own arrow.
            outward = heading[0] * (chip[1] - start[1]) - heading[1] * (chip[0] - start[0])
            after = along(chip, heading, 0, self.font * (5 if outward > 1e-6 else -5))
        going, coming = curve(start, before, chip, 24), curve(chip, after, end, 24)
        return [*self._outside(going[::-1], state)[::-1], *self._outside(coming, target)[1:]]

    def _outside(self, line: Shape, state: int) -> Shape:
        """The part of a line before it enters a node."""
        (x, y), width, height = self.plan.nodes[state]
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
        return self.plan.nodes[state].centre

    def box(self, state: int, inset: float = 0) -> Shape:
        """An end is square, as in Sutton and Barto."""
        (x, y), width, height = self.plan.nodes[state]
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
        boxes = ((*rectangle(*box)[0], box.width, box.height) for box in self.plan.nodes)
        return {"width": self.width, "height": self.height, "nodes": list(map(list, boxes))}


def is_a_line(world: GraphWorld) -> bool:
    """Whether it is drawn so flat that it is best given the whole width."""
    across, down = np.ptp(places_of(world), axis=0)
    fan = max(map(len, GraphPlan(world, 0, 0).fans.values()), default=0)
    return bool(down < across / 5) and len(world.standable) > 2 and fan <= 2
