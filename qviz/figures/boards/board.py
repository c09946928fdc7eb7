"""What the two boards share: shaded states and numbers, among the scenery."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from qviz.figures.boards.geometry import Geometry, Point, Shape, joined
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.boards.graph_scenery import GraphScenery
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.map_scenery import MapScenery
from qviz.figures.boards.scenery import Scenery
from qviz.figures.boards.taxi_scenery import TaxiScenery
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, inks
from qviz.figures.moment import Moment
from qviz.figures.traces import areas, figure, lines, pixel_axes, texts
from qviz.worlds import TaxiWorld

TEXTS_PER_TRACE = 4
NUMBER_TRACES = 40  # Many more would make the first drawing slow.
BLANK = "\N{NO-BREAK SPACE}"  # A label that stays in place is far quicker to rewrite than to make.


def scenery_for(geometry: Geometry, palette: Palette) -> Scenery:
    if isinstance(geometry, MapGeometry):
        return (TaxiScenery if isinstance(geometry.world, TaxiWorld) else MapScenery)(
            geometry, palette
        )
    assert isinstance(geometry, GraphGeometry)
    return GraphScenery(geometry, palette)


class Board(ABC):
    """A board that is updated state by state.

    Plotly redraws a whole trace at once and text is slow, so numbers are spread over many traces.
    """

    panel: str
    with_values: bool  # Whether it shows a value for each action.

    def __init__(self, geometry: Geometry, palette: Palette, scale: ValueScale) -> None:
        self.geometry, self.world = geometry, geometry.world
        self.palette, self.scale, self.inks = palette, scale, inks(palette)
        self.scenery = scenery_for(geometry, palette)
        self.cache_key = type(self), geometry, palette
        self.layer, self.states = 0, geometry.states_in(0)  # Those that are on show.
        per_trace = max(
            1 if self.with_values else TEXTS_PER_TRACE, len(self.states) // NUMBER_TRACES
        )
        self._number_traces = {
            self.cell_of(state): f"numbers {n // per_trace}" for n, state in enumerate(self.states)
        }

    @abstractmethod
    def live_traces(self) -> list[Json]:
        """The empty traces on top, which `paint_state` and `paint_step` fill."""

    @abstractmethod
    def paint_state(self, canvas: Canvas, moment: Moment, state: int) -> None:
        """Draw what depends on one state's values."""

    @abstractmethod
    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        """Draw what depends on the step just taken."""

    def paint(self, canvas: Canvas, moment: Moment, changed: Sequence[int]) -> None:
        """Bring it up to a moment, at which these states' values have changed."""
        if (layer := moment.layer) != self.layer:
            self.layer, self.states = layer, self.geometry.states_in(layer)
            changed = self.states
        for state in filter(self.shows, changed):
            self.paint_state(canvas, moment, state)
        self.paint_step(canvas, moment)

    def shows(self, state: int) -> bool:
        return state % self.geometry.layers == self.layer and bool(self.world.standable[state])

    def cell_of(self, state: int) -> int:
        """The owner of a state's marks, which it shares with the same cell's other layers."""
        return state // self.geometry.layers

    def figure(self) -> Json:
        """The empty board, with no values and no agent."""
        width, height = self.geometry.width, self.geometry.height
        return figure(self.traces(), width, height, **pixel_axes(width, height))

    def traces(self) -> list[Json]:
        scenery, with_values = self.scenery, self.with_values
        return [
            *self.backdrop(),
            *(*scenery.fixtures(with_values), *self.fixtures(), *scenery.labels(with_values)),
            *(*self.live_traces(), *scenery.live_traces()),
        ]

    def backdrop(self) -> list[Json]:
        """The floor, and an empty trace for each shade."""
        shades = (shade for shade in range(-SHADES, SHADES + 1) if shade)
        return [
            *self.scenery.floor(self.with_values),
            *(areas(f"shade {n}", fill(self.palette, n)) for n in shades),
        ]

    def fixtures(self) -> list[Json]:
        """Any fixed traces of its own, which go over the shades."""
        return []

    def lit_traces(self, width: float = 4) -> list[Json]:
        """For outlining what a step wrote and what it read."""
        palette = self.palette
        return [
            lines("halo", palette.background, width + 2.5),
            lines("source", palette.source, width),
            lines("updated", palette.updated, width),
            lines("both", palette.source, width, dash="7px,7px"),
        ]

    def outlined(self, updated: list[Shape], sources: list[Shape]) -> dict[str, Json]:
        both = [line for line in updated if line in sources]
        shapes = {"updated": updated, "source": sources, "both": both, "halo": updated + sources}
        return {trace: joined(outlines) for trace, outlines in shapes.items() if outlines}

    def lit_marks(self, moment: Moment) -> dict[str, Json]:
        """Outlines of whole states, if the step's update was of a state's value."""
        if not (lit := moment.lit):
            return {}
        updated, sources = (
            [self.geometry.box(s, 1) for s in states if s % self.geometry.layers == self.layer]
            for states in ([lit.state], lit.sources)
        )
        return self.outlined(updated, sources)

    def number_traces(self, font: int = 0) -> list[Json]:
        names = dict.fromkeys(self._number_traces.values())
        return [texts(name, font or self.geometry.font, self.palette.text) for name in names]

    def numbers(
        self,
        state: int,
        points: Sequence[Point],
        words: list[str],
        shades: Sequence[int],
        bold: Sequence[int],
    ) -> dict[str, Json]:
        """A state's mark on its number trace. `bold` lists the words to stress."""
        x, y = zip(*points, strict=True)
        mark = {
            "x": x,
            "y": y,
            "text": words,
            "textfont.color": [self.inks[shade] for shade in shades],
            "textfont.weight": [700 if index in bold else 400 for index in range(len(words))],
        }
        return {self._number_traces[self.cell_of(state)]: mark}
