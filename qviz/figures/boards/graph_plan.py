"""Where a graph's nodes go at a given size, and where the chip of each action would best go."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import atan2, cos, dist, pi, sin
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.geometry import MARGIN, SMALLEST_FONT, Point, along, text_width
from qviz.figures.boards.graph_labels import action_label, branches_of, shortened
from qviz.figures.boards.graph_places import places_of
from qviz.rl.mdp import Floats
from qviz.worlds import GraphWorld

FONTS = (26, 22, 19, 17, 15)
NAME_LENGTHS = (40, 20, 14, 10, 7, 5, 3)
READABLE_LENGTH = 10
LONGEST_LINK = 19  # In font sizes.
# In chips' heights: between the arrows that join two states, and where any of them forks.
LANE, LANE_WITH_FORKS = 1.8, 4.4
LOOP_ANGLES = [turn * pi / 4 for turn in (-2, 2, -1, -3, 1, 3, 0, 4)]  # The likeliest to fit first.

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


@lru_cache(maxsize=32)
def best_plan(world: GraphWorld, width: int, height: int) -> "GraphPlan":
    """With the largest type that leaves every chip in its place, or else with shorter names."""
    tries = [(font, NAME_LENGTHS[0]) for font in FONTS]
    tries += [(SMALLEST_FONT, length) for length in NAME_LENGTHS if length >= READABLE_LENGTH]
    for font, length in tries:
        if (plan := GraphPlan(world, width, height, font, length)).is_roomy:
            return plan
    for length in (length for length in NAME_LENGTHS if length <= READABLE_LENGTH):
        plan = GraphPlan(world, width, height, SMALLEST_FONT, length)
        if _are_apart(plan.nodes, 16):
            break
    return plan


@dataclass(frozen=True)
class GraphPlan:
    world: GraphWorld
    width: int
    height: int
    font: int = SMALLEST_FONT
    name_length: int = NAME_LENGTHS[0]

    @cached_property
    def names(self) -> list[str]:
        return [shortened(name, self.name_length) for name in self.world.graph.states]

    @cached_property
    def branches(self) -> dict[Entry, list[int]]:
        """Each move's next states, the likeliest first."""
        moves = np.argwhere(self.world.offered & self.world.standable[:, None]).tolist()
        return {(s, a): list(branches_of(self.world, s, a)) for s, a in moves}

    @cached_property
    def labels(self) -> dict[Entry, str]:
        length = max(self.name_length, READABLE_LENGTH)
        return {move: action_label(self.world, *move, length) for move in self.branches}

    def aim(self, move: Entry) -> int:
        """The state that a move's arrow heads for: its own only if it goes nowhere else."""
        return next((target for target in self.branches[move] if target != move[0]), move[0])

    @cached_property
    def fans(self) -> dict[tuple[int, ...], list[Entry]]:
        """The moves between each two states, in either direction, and those that stay in one."""
        fans = defaultdict(list)
        for move in self.branches:
            fans[tuple(sorted({move[0], self.aim(move)}))].append(move)
        return fans

    def lane(self, moves: list[Entry]) -> float:
        """How far apart a fan's arrows are, if they run across the board."""
        forks, chip = any(len(self.branches[move]) > 1 for move in moves), self._chip_height
        share = 0.72 * self.height / max(len(moves), 1 + np.ptp(places_of(self.world)[:, 1]) * 3)
        return float(max(min((LANE_WITH_FORKS if forks else LANE) * chip, share), chip + 3))

    @cached_property
    def nodes(self) -> list[Box]:
        sizes = np.array([self._node_size(state) for state in range(len(self.names))])
        # How far each node, with the chips that belong by it, reaches back and on along each axis.
        back, on = sizes / 2 + (8, 14), sizes / 2 + (8, 14)
        for move, offset in self._loops.items():
            half = np.array(self._chip_size(move)) / 2 + 10
            back[move[0]] = np.maximum(back[move[0]], half - offset)
            on[move[0]] = np.maximum(on[move[0]], half + offset)
        for states, moves in ((pair, own) for pair, own in self.fans.items() if len(pair) == 2):
            reach = (len(moves) - 1) / 2 * self.lane(moves) + self._chip_height
            for side in (back, on):
                side[states, 1] = side[states, 1].clip(reach)

        places, room, longest = places_of(self.world), (self.width, self.height), LONGEST_LINK
        xs, ys = (
            _spread(places[:, axis], back[:, axis], on[:, axis], room[axis], longest * self.font)
            for axis in (0, 1)
        )
        return [Box((x, y), *size) for x, y, size in zip(xs, ys, sizes.tolist(), strict=True)]

    def _node_size(self, state: int) -> Point:
        width = text_width(max(len(self.names[state]), 4), self.font) * 0.95 + self.font
        return width, 2.3 * self.font + 8

    @property
    def _chip_height(self) -> float:
        return self.font + 5

    def _chip_size(self, move: Entry) -> Point:
        characters = max(len(self.labels[move]) * 0.88, 4.7)
        return text_width(1, self.font) * characters + 6, self._chip_height

    @cached_property
    def _loops(self) -> dict[Entry, Point]:
        """From a node to the chip of each action that stays there, away from its other arrows."""
        places, loops = places_of(self.world), {}
        for state in range(len(self.names)):
            others = {s for pair in self.fans if state in pair for s in pair} - {state}
            taken = [atan2(*(places[other] - places[state])[::-1]) for other in others]
            for move in self.fans.get((state,), []):
                angle = min(
                    LOOP_ANGLES, key=lambda a: round(max([0.3, *(cos(a - t) for t in taken)]), 2)
                )
                taken.append(angle)
                sizes = zip(self._node_size(state), self._chip_size(move), strict=True)
                across, down = ((node + chip) / 2 + 1.7 * self.font for node, chip in sizes)
                loops[move] = across * cos(angle), down * sin(angle)
        return loops

    @cached_property
    def chips(self) -> dict[Entry, Box]:
        chips = {}
        for states, moves in self.fans.items():
            for index, move in enumerate(moves):
                if len(states) == 1:
                    (x, y), (across, down) = self.nodes[move[0]].centre, self._loops[move]
                    centre = x + across, y + down
                else:
                    centre = self._between(states, moves, index - (len(moves) - 1) / 2)
                chips[move] = Box(centre, *self._chip_size(move))
        return chips

    def _between(self, states: tuple[int, ...], moves: list[Entry], lane: float) -> Point:
        one, other = sorted((self.nodes[state] for state in states), key=lambda node: node.centre)
        (left, top), (right, bottom) = one.centre, other.centre
        length, widest = dist(one.centre, other.centre) or 1, max(map(self._chip_size, moves))[0]
        across, down = abs(bottom - top) / length or 1e-9, (right - left) / length or 1e-9
        apart = min((widest + 10) / across, self.lane(moves) / down)
        is_tight = right - left - (one.width + other.width) / 2 < widest + 24 and down > 0.9
        if is_tight and len(moves) == 2:  # The pair goes above and below the gap.
            apart = max(apart, one.height + self._chip_height + 22)
        # Halfway between the nodes' edges, and not their middles.
        middle = length / 2 + (one.width - other.width) / 4 * down
        return along(one.centre, (right - left, bottom - top), middle, lane * apart)

    def holds(self, box: Box) -> bool:
        (x, y), width, height = box
        spare = min(x, self.width - x) - width / 2, min(y, self.height - y) - height / 2
        return min(spare) >= MARGIN

    @property
    def is_roomy(self) -> bool:
        chips, nodes = list(self.chips.values()), self.nodes
        return (
            all(map(self.holds, chips))
            and _are_apart(nodes, self.font)
            and not any(chip.overlaps(node, self.font * 0.7) for chip in chips for node in nodes)
            and _are_apart(chips, 2)
        )


def _are_apart(boxes: list[Box], gap: float) -> bool:
    return not any(one.overlaps(other, gap) for one, other in combinations(boxes, 2))


def _spread(places: Floats, back: Floats, on: Floats, room: int, longest: float) -> list[float]:
    """Places along one axis, as far apart as they can be while all that each reaches is in view."""
    gaps, spare = places[:, None] - places, room - 2 * MARGIN - on[:, None] - back
    places = places * max(float((spare[gaps > 0] / gaps[gaps > 0]).min(initial=longest)), 0)
    centred: list[float] = (
        places + (room - (places + on).max() - (places - back).min()) / 2
    ).tolist()
    return centred
