"""The greedy path, as a bold line across the world board."""

from math import dist

from qviz.exact.path import Path
from qviz.figures.boards.cell_plan import half_an_arrowhead
from qviz.figures.boards.geometry import Geometry, Point, Shape, joined, toward
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette
from qviz.figures.traces import areas, lines
from qviz.rl.planning.path import Move
from qviz.worlds.dynamics import travel

SMALLEST_REACH_WITH_HEADS = 6  # Pixels.


class PathLine:
    def __init__(self, geometry: Geometry, reach: float, palette: Palette, colour: str) -> None:
        self._geometry, self._reach = geometry, reach
        self._colour, self._halo = colour, palette.background
        self._moves: tuple[Move, ...] = ()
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

    def paint(self, canvas: Canvas, panel: str, path: Path) -> set[int]:
        """Returns the states whose own arrows must be drawn again."""
        if path.moves == self._moves:
            return set()
        self._moves, grid = path.moves, self._geometry.grid
        moves = [move for move in path.moves if grid.tiles[move.state].kind != "exit"]
        strokes = [stroke(self._geometry, move) for move in moves]
        line = joined([[strokes[0][0], *(end for _, end in strokes)]]) if moves else None
        marks = {"path halo": line, "path": line} if line else {}
        if line and self._reach >= SMALLEST_REACH_WITH_HEADS:
            marks["path heads"] = joined(self._head(*ends) for ends in strokes)
        canvas.draw(panel, "path", marks)

        # After a slip or in a wind the line goes another way than the arrow, so that arrow stays.
        straight = (
            m
            for m in moves
            if travel(grid, *m)[0] == m.action and not grid.wind[m.state % grid.width]
        )
        before, self.arrows = self.arrows, {(move.state, move.action) for move in straight}
        return {state for state, _ in before ^ self.arrows}

    def _head(self, start: Point, end: Point) -> Shape:
        length, half = dist(start, end), half_an_arrowhead(self._reach)
        dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        tip = min(length + 2, self._reach * 0.7 + 2 * half)
        corners = (tip - 2 * half, half), (tip, 0), (tip - 2 * half, -half), (tip - 2 * half, half)
        return [
            (start[0] + dx * on - dy * off, start[1] + dy * on + dx * off) for on, off in corners
        ]


def stroke(geometry: Geometry, move: Move) -> Shape:
    """A move's line. It stops at the edge of a wall, or of a tile that has a label."""
    grid, start = geometry.grid, geometry.centre(move.state)
    direction, landing = travel(grid, *move)
    if landing == move.state:
        side = geometry.cell_width if direction % 2 else geometry.cell_height
        return [start, toward(start, direction, side / 2 * (grid.tiles[landing].kind != "exit"))]
    end = geometry.centre(landing)
    if grid.tiles[landing].standable:
        return [start, end]
    dx, dy = end[0] - start[0], end[1] - start[1]
    cells = max(abs(dx) / geometry.cell_width, abs(dy) / geometry.cell_height)
    share = 1 - 0.42 / cells
    return [start, (start[0] + dx * share, start[1] + dy * share)]
