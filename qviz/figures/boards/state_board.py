"""The board of values with one for each state, and none for its actions."""

from functools import cached_property

from qviz.figures.boards.board import BLANK, Board
from qviz.figures.boards.geometry import Geometry, joined, text_width
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.value_board import UNTRIED
from qviz.figures.boards.views import ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette, ValueScale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, fixed
from qviz.figures.traces import as_typed

LARGEST_FONT = 28
IN_FULL, IN_BRIEF = 6, 4  # Characters.


class StateBoard(Board):
    panel = "values"
    with_values = False

    def __init__(
        self, geometry: Geometry, palette: Palette, scale: ValueScale, view: ValueView
    ) -> None:
        super().__init__(geometry, palette, scale)
        self.view = view

    @cached_property
    def _room(self) -> tuple[int, int]:
        """The characters that a number can have, and their size."""
        geometry = self.geometry
        if not isinstance(geometry, MapGeometry):
            return IN_BRIEF + 1, geometry.font
        for length in (IN_FULL, IN_BRIEF):
            fitting = min(
                (geometry.cell_width - 10) / text_width(length, 1), geometry.cell_height - 6
            )
            if fitting >= geometry.font:
                return length, int(min(fitting, max(LARGEST_FONT, geometry.font)))
        return 0, geometry.font

    def live_traces(self) -> list[Json]:
        return [*self.lit_traces(), *self.number_traces(self._room[1])]

    def paint_state(self, canvas: Canvas, moment: Moment, state: int) -> None:
        entries, geometry, length = self.view.entries(moment, state), self.geometry, self._room[0]
        value = self.view.summarised(entries)
        shade, (x, y) = self.view.shading(self.scale).shade(value), geometry.centre(state)
        text = fixed(value) if length == IN_FULL else ""
        text = text if 0 < len(text) <= length else brief(value, max(length - 2, 2))
        words = {(x, y): UNTRIED if not any(entries.known) else text if length else BLANK}
        if isinstance(geometry, GraphGeometry):
            gap, name = geometry.font * 0.58, as_typed(geometry.plan.names[state])
            words = {(x, y + gap): words[x, y], (x, y - gap): name}
        marks = self.numbers(state, list(words), list(words.values()), [shade] * len(words), [0])
        marks |= {f"shade {shade}": joined([geometry.box(state)])} if shade else {}
        canvas.draw(self.panel, self.cell_of(state), marks)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        canvas.draw(self.panel, "step", self.lit_marks(moment) if self.view.is_learned else {})
        canvas.draw(self.panel, "scenery", self.scenery.marks_for(self.layer, with_values=True))
