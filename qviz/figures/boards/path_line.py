"""The greedy path, as a bold line across the world board."""

from collections.abc import Sequence

from qviz.figures.boards.cell_plan import half_an_arrowhead
from qviz.figures.boards.geometry import Geometry, Shape, arrowhead, joined, length_of
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette
from qviz.figures.traces import areas, lines
from qviz.rl.planning.path import Move
from qviz.worlds import World
from qviz.worlds.grid import STAY
from qviz.worlds.world import Travel

SMALLEST_REACH_WITH_HEADS = 6  # Pixels.


class PathLine:
    def __init__(self, geometry: Geometry, reach: float, palette: Palette, colour: str) -> None:
        self._geometry, self._reach = geometry, reach
        self._colour, self._halo = colour, palette.background
        self._drawn: tuple[World, Sequence[Move]] | None = None
        # The states and actions that the line stands for.
        self.arrows: set[tuple[int, int]] = set()

    def traces(self) -> list[Json]:
        width = min(max(self._reach * 0.26, 3), 9)
        edged = {"mode": "lines", "line": {"color": self._halo, "width": 1.6, "simplify": False}}
        return [
            lines("path halo", self._halo, width * 1.25 + 3),
            lines("path", self._colour, width),
            areas("path heads", self._colour, **edged),
        ]

    def paint(self, canvas: Canvas, panel: str, world: World, moves: Sequence[Move]) -> set[int]:
        """Returns the states whose own arrows must be drawn again."""
        if (world, moves) == self._drawn:
            return set()
        self._drawn = world, moves
        strokes = {each: self._geometry.stroke(each) for each in map(world.travel, moves)}
        strokes = {travel: line for travel, line in strokes.items() if length_of(line)}
        line = joined(_end_to_end(list(strokes.values())))
        marks = {"path halo": line, "path": line} if strokes else {}
        if strokes and self._reach >= SMALLEST_REACH_WITH_HEADS:
            marks["path heads"] = joined(map(self._head, strokes.values()))
        canvas.draw(panel, "path", marks)

        straight = {travel[:2] for travel in strokes if self._follows_its_arrow(travel)}
        before, self.arrows = self.arrows, straight
        return {state for state, _ in before ^ self.arrows}

    def _follows_its_arrow(self, travel: Travel) -> bool:
        """After a slip or in a wind the line goes another way, and so the arrow stays."""
        meant = self._geometry.world.directions[travel.action]
        return travel.direction == meant not in (None, STAY) and not travel.wind

    def _head(self, line: Shape) -> Shape:
        half = half_an_arrowhead(self._reach)
        if not isinstance(self._geometry, MapGeometry):
            return arrowhead(line, half * 1.15)
        return arrowhead(line, half, min(length_of(line) + 2, self._reach * 0.7 + 2 * half))


def _end_to_end(strokes: list[Shape]) -> list[Shape]:
    """Lines that meet become one, so that their corners are joined."""
    whole: list[Shape] = []
    for stroke in strokes:
        if whole and whole[-1][-1] == stroke[0]:
            whole[-1] = [*whole[-1], *stroke[1:]]
        else:
            whole.append(stroke)
    return whole
