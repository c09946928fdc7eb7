"""Taxi's walls and stands, and the passenger and destination of the moment."""

from math import cos, pi, sin

from qviz.figures.boards.geometry import MARGIN, SMALLEST_FONT, Point, Shape, joined
from qviz.figures.boards.map_geometry import STRIP
from qviz.figures.boards.map_scenery import MapScenery
from qviz.figures.canvas import Json, Marks
from qviz.figures.colours import DARK_INK, LIGHT_INK
from qviz.figures.traces import areas, lines, markers, texts
from qviz.worlds.taxi import ABOARD, LAYERS, STAND_NAMES, STANDS, WALLS, Ride

# Each fits a square from −1 to 1.
HEAD = [(0.4 * sin(turn * pi / 6), -0.6 - 0.4 * cos(turn * pi / 6)) for turn in range(13)]
BODY = [(-0.7, 1), (-0.62, 0.15), (-0.3, -0.12), (0.3, -0.12), (0.62, 0.15), (0.7, 1), (-0.7, 1)]
FLAG = [(-0.8, 1), (-0.8, -1), (0.9, -0.4), (-0.5, 0.15), (-0.5, 1), (-0.8, 1)]


class TaxiScenery(MapScenery):
    moving = ("destination", "passenger", "errand")

    def fixtures(self, with_values: bool = False) -> list[Json]:
        walls = joined(self.geometry.box(cell * LAYERS)[1:3] for cell in WALLS)
        return [*super().fixtures(with_values), lines("walls", self.palette.wall, 7, **walls)]

    def labels(self, with_values: bool = False) -> list[Json]:
        size = self._size + 2
        x, y = zip(
            *(self.geometry.within(c * LAYERS, (size + 2, size)) for c in STANDS), strict=True
        )
        disc = {"symbol": "square", "size": 2 * self._size - 2, "color": LIGHT_INK}
        letters: Json = {"text": list(STAND_NAMES), "textfont": {"weight": 700}}
        return [
            markers("stand signs", disc | {"line": {"color": DARK_INK, "width": 1}}, x=x, y=y),
            texts("stands", self.geometry.font, DARK_INK, x=x, y=y, **letters),
        ]

    def live_traces(self) -> list[Json]:
        edged = {"mode": "lines", "line": {"color": LIGHT_INK, "width": 1.2, "simplify": False}}
        return [
            areas("destination", self.palette.source, **edged),
            areas("passenger", self.palette.second, **edged),
            texts("errand", SMALLEST_FONT, self.palette.text, textfont={"weight": 700}),
        ]

    def marks_for(self, state: int, with_values: bool = False) -> Marks:
        """The board of values has no taxi on it, so no passenger who is aboard."""
        geometry, ride, size = self.geometry, Ride.of(state), self._size
        corner = geometry.cell_width - size - 4, size + 3
        flag = geometry.within(STANDS[ride.destination] * LAYERS, corner)
        marks = {"destination": joined([self._placed(FLAG, flag)])}
        if ride.passenger != ABOARD:
            where = geometry.within(STANDS[ride.passenger] * LAYERS, corner)
            where = where[0] - 1.6 * size * (ride.passenger == ride.destination), where[1]
        else:
            where = geometry.around(state, [(-geometry.cell_height * 0.3, size * 0.7)])[0]
        if ride.passenger != ABOARD or not with_values:
            marks["passenger"] = joined(self._placed(part, where) for part in (HEAD, BODY))
        words = ride.errand
        if with_values:
            words = "a cell's foot: pickup, dropoff"
        x, y = geometry.width / 2, geometry.height - MARGIN - STRIP / 2 + 2
        return marks | {"errand": {"x": [x], "y": [y], "text": [words]}}

    @property
    def _size(self) -> float:
        return max(min(self.geometry.cell_height, self.geometry.cell_width) / 7, 9)

    def _placed(self, shape: Shape, centre: Point) -> Shape:
        return [(centre[0] + x * self._size, centre[1] + y * self._size) for x, y in shape]
