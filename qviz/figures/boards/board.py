"""What the two boards share: shaded cells and numbers, over the scenery."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from qviz.figures.boards.geometry import Geometry, Point
from qviz.figures.boards.scenery import Scenery
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, ink
from qviz.figures.moment import Moment
from qviz.figures.traces import areas, figure, pixel_axes, texts

TEXTS_PER_TRACE = 4
NUMBER_TRACES = 40  # Many more would make the first drawing slow.


class Board(Scenery, ABC):
    """A board that is updated cell by cell.

    Plotly redraws a whole trace at once and text is slow, so numbers are spread over many traces.
    """

    panel: str
    texts_per_cell: int

    def __init__(self, geometry: Geometry, palette: Palette, scale: ValueScale) -> None:
        super().__init__(geometry, palette, scale)
        self.cache_key = type(self), geometry, palette
        self.inks = {shade: ink(palette, shade) for shade in range(-SHADES, SHADES + 1)}
        per_trace = max(TEXTS_PER_TRACE // self.texts_per_cell, len(self.cells) // NUMBER_TRACES)
        self.number_trace = {s: f"numbers {i // per_trace}" for i, s in enumerate(self.cells)}

    @abstractmethod
    def grid_lines(self) -> list[Json]:
        """The fixed traces that go over the shades."""

    @abstractmethod
    def live_traces(self) -> list[Json]:
        """The empty traces on top, which `paint_cell` and `paint_step` fill."""

    @abstractmethod
    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        """Draw what depends on one state's values."""

    @abstractmethod
    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        """Draw what depends on the step just taken."""

    def figure(self) -> Json:
        """The empty board, with no values and no agent."""
        traces = [
            *self.backdrop(),
            *(*self.tiles(), *self.grid_lines(), *self.labels()),
            *self.live_traces(),
        ]
        width, height = self.geometry.width, self.geometry.height
        return figure(traces, width, height, **pixel_axes(width, height))

    def backdrop(self) -> list[Json]:
        """The floor, and an empty trace for each shade."""
        shades = (shade for shade in range(-SHADES, SHADES + 1) if shade)
        return [self.floor(), *(areas(f"shade {n}", fill(self.palette, n)) for n in shades)]

    def number_traces(self) -> list[Json]:
        names = dict.fromkeys(self.number_trace.values())
        return [texts(name, self.geometry.font, self.palette.text) for name in names]

    def numbers(
        self, points: Sequence[Point], words: list[str], shades: Sequence[int], bold: Sequence[int]
    ) -> Json:
        """A mark for a number trace. `bold` lists the words to stress."""
        x, y = zip(*points, strict=True)
        return {
            "x": x,
            "y": y,
            "text": words,
            "textfont.color": [self.inks[shade] for shade in shades],
            "textfont.weight": [700 if index in bold else 400 for index in range(len(words))],
        }
