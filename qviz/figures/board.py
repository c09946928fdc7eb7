"""What the two boards share: shaded cells, and the walls, tiles and wind that never change."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, ink
from qviz.figures.geometry import (
    MARGIN,
    SMALLEST_FONT,
    WIND_STRIP,
    Geometry,
    Point,
    Shape,
    joined,
    text_width,
)
from qviz.figures.moment import Moment
from qviz.figures.numbers import plain
from qviz.figures.traces import areas, figure, lines, pixel_axes, texts

TEXTS_PER_TRACE = 4


class Board(ABC):
    """A trace is redrawn whole, and text is slow, so the numbers are spread over many traces."""

    panel: str
    texts_per_cell: int

    def __init__(self, geometry: Geometry, palette: Palette, scale: ValueScale) -> None:
        self.geometry, self.grid = geometry, geometry.grid
        self.palette, self.scale = palette, scale
        self.cells = [state for state, tile in enumerate(self.grid.tiles) if tile.standable]
        per_trace = TEXTS_PER_TRACE // self.texts_per_cell
        self.number_trace = {s: f"numbers {i // per_trace}" for i, s in enumerate(self.cells)}

    @abstractmethod
    def rulings(self) -> list[Json]:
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
        """The board with nothing learned and nobody on it."""
        traces = [
            areas("floor", self.palette.neutral, **joined(map(self.geometry.box, self.cells))),
            *(areas(f"shade {n}", fill(self.palette, n)) for n in range(-SHADES, SHADES + 1) if n),
            *(*self._tiles(), *self.rulings(), *self._tile_labels(), *self._wind()),
            *self.live_traces(),
        ]
        width, height = self.geometry.width, self.geometry.height
        return figure(traces, width, height, **pixel_axes(width, height))

    def number_traces(self) -> list[Json]:
        names = dict.fromkeys(self.number_trace.values())
        return [texts(name, self.geometry.font, self.palette.text) for name in names]

    def numbers(
        self, points: Sequence[Point], words: list[str], shades: Sequence[int], bold: Sequence[int]
    ) -> Json:
        """A mark for a number trace. `bold` lists the words to stress."""
        return {
            "x": [round(x, 1) for x, _ in points],
            "y": [round(y, 1) for _, y in points],
            "text": words,
            "textfont.color": [ink(self.palette, shade) for shade in shades],
            "textfont.weight": [700 if index in bold else 400 for index in range(len(words))],
        }

    @staticmethod
    def shaded(shapes: Sequence[Shape], shades: Sequence[int]) -> dict[str, Json]:
        """Marks that fill each shape with its shade. Zero is left to the floor."""
        grouped = defaultdict(list)
        for shape, shade in zip(shapes, shades, strict=True):
            if shade:
                grouped[f"shade {shade}"].append(shape)
        return {trace: joined(alike) for trace, alike in grouped.items()}

    def cell_borders(self, colour: str, width: float) -> Json:
        boxes = map(self.geometry.box, range(len(self.grid.tiles)))
        return lines("borders", colour, width, **joined(boxes))

    def _tiles(self) -> list[Json]:
        """Walls are solid, dangers are hatched, and the rest of the special tiles are ringed."""
        alike = defaultdict(list)
        for state, tile in enumerate(self.grid.tiles):
            if not tile.standable:
                alike[self.grid.name(state), self.scale.shade(tile.reward)].append(state)
        traces = []
        for (name, shade), states in alike.items():
            colour = self.palette.wall if name == "wall" else fill(self.palette, shade)
            tiles = areas(name, colour, **joined(map(self.geometry.box, states)))
            traces.append(tiles)
            if name in ("pit", "hole", "cliff"):
                tiles["fillpattern"] = {
                    **{"shape": "/", "size": 9, "solidity": 0.3, "bgcolor": colour},
                    **{"fgcolor": self.palette.wall, "fgopacity": 0.45},
                }
            elif name != "wall":
                rings = joined(self.geometry.box(state, inset=4) for state in states)
                traces.append(lines("rings", ink(self.palette, shade), 1.5, **rings))
        return traces

    def _tile_labels(self) -> list[Json]:
        geometry, font = self.geometry, self.geometry.font
        labels = []
        for state, tile in enumerate(self.grid.tiles):
            if tile.standable or tile.kind == "wall":
                continue
            name, reward = self.grid.name(state), plain(tile.reward, signed=True)
            # The fullest wording that fits.
            for words in ([f"{name} {reward}"], [name, reward], [reward], [name[0].upper()]):
                fits = text_width(max(map(len, words)), font) * 0.9 <= geometry.cell_width - 6
                if fits and len(words) * font * 1.3 <= geometry.cell_height:
                    colour = ink(self.palette, self.scale.shade(tile.reward))
                    labels.append((*geometry.centre(state), "<br>".join(words), colour))
                    break
        if not labels:
            return []
        x, y, text, colours = map(list, zip(*labels, strict=True))
        return [texts("tiles", font, colours, x=x, y=y, text=text, textfont={"weight": 700})]

    def _wind(self) -> list[Json]:
        windy = {column: push for column, push in enumerate(self.grid.wind) if push}
        if not windy or self.geometry.cell_width < text_width(3, SMALLEST_FONT):
            return []
        wordy = self.geometry.cell_width >= text_width(8, SMALLEST_FONT)
        return [
            texts(
                "wind", SMALLEST_FONT, self.palette.text, textfont={"weight": 700},
                x=[self.geometry.centre(column)[0] for column in windy],
                y=[self.geometry.height - MARGIN - WIND_STRIP / 2 + 2] * len(windy),
                text=[f"{'wind ' if wordy else ''}↑{push}" for push in windy.values()],
            )
        ]  # fmt: skip
