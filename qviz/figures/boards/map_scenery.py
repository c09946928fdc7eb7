"""The parts of a map that never change: floor, walls, tiles and wind."""

from collections import defaultdict

from qviz.figures.boards.geometry import MARGIN, SMALLEST_FONT, Shape, joined, text_width
from qviz.figures.boards.map_geometry import STRIP, MapGeometry
from qviz.figures.boards.scenery import Scenery
from qviz.figures.canvas import Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, ink
from qviz.figures.numbers import plain
from qviz.figures.traces import areas, lines, texts

TINY_CELL = 16  # Pixels.


class MapScenery(Scenery):
    def __init__(self, geometry: MapGeometry, palette: Palette) -> None:
        self.geometry, self.grid, self.palette = geometry, geometry.grid, palette
        self._endings = {tile for tile in self.grid.tiles if not tile.standable}

    def floor(self, with_values: bool = False) -> list[Json]:
        last = len(self.geometry.world.standable) - 1
        (left, top), (right, bottom) = self.geometry.corner(0), self.geometry.box(last)[2]
        x, y = [left, right, right, left], [top, top, bottom, bottom]
        return [areas("floor", self.palette.neutral, x=x, y=y)]

    def fixtures(self, with_values: bool = False) -> list[Json]:
        is_finely_cut = with_values and len(self.geometry.world.actions) > 4
        borders = self.cell_borders(self.palette.background, 4 if is_finely_cut else 2)
        return [*self.tiles(), *(self._between_wedges() if with_values else ()), borders]

    def labels(self, with_values: bool = False) -> list[Json]:
        return [*self._tile_labels(), *self._wind(), *(self._ways_out() if with_values else ())]

    def _between_wedges(self) -> list[Json]:
        geometry, choices = self.geometry, self.geometry.world.choices
        # The next quarter draws each quarter's other side.
        points = 2 if len(geometry.world.actions) == 4 else None
        cut = (state for state in geometry.states_in(0) if len(choices[state]) > 1)
        edges = joined(geometry.wedge(state, a)[:points] for state in cut for a in choices[state])
        return [lines("diagonals", self.palette.muted, 1, opacity=0.22, **edges)]

    def _ways_out(self) -> list[Json]:
        """A ring round each cell whose one value is that of its exit or its jump."""
        whole = (cell for cell in self.grid.ways_out if not self.grid.has_format_1_exits)
        rings = [self.geometry.box(cell, 1.5) for cell in whole]
        return [lines("special", self.palette.text, 2, **joined(rings))] if rings else []

    def cell_borders(self, colour: str, width: float) -> Json:
        geometry, grid = self.geometry, self.grid
        xs = [MARGIN + column * geometry.cell_width for column in range(grid.width + 1)]
        ys = [MARGIN + row * geometry.cell_height for row in range(grid.height + 1)]
        rules: list[Shape] = [[(x, ys[0]), (x, ys[-1])] for x in xs]
        rules += ([(xs[0], y), (xs[-1], y)] for y in ys)
        thinnest = min(geometry.cell_width, geometry.cell_height) / TINY_CELL
        return lines("borders", colour, min(width, thinnest), **joined(rules))

    def tiles(self) -> list[Json]:
        """Walls are solid, dangers are hatched, and the rest of the special tiles are ringed."""
        alike = defaultdict(list)
        for state, tile in enumerate(self.grid.tiles):
            if not tile.standable:
                alike[self.grid.name(state), self._tile_shade(state)].append(state)
        return [trace for kind, states in alike.items() for trace in self._alike(*kind, states)]

    def _tile_shade(self, state: int) -> int:
        """A goal is blue and a penalty is orange, each scaled by the largest of its own sign."""
        rewards, reward = [tile.reward for tile in self._endings], self.grid.tiles[state].reward
        if self.grid.is_goal(state):
            return ValueScale(max(rewards)).shade(reward) if reward > 0 else SHADES
        return ValueScale(-min(rewards)).shade(reward) if reward < 0 else 0

    def _alike(self, name: str, shade: int, states: list[int]) -> list[Json]:
        palette, geometry = self.palette, self.geometry
        boxes, colour = joined(map(geometry.box, states)), fill(palette, shade)
        # In a tiny cell, hatching or a ring inside would be lost.
        tiny = min(geometry.cell_width, geometry.cell_height) < TINY_CELL
        if name == "wall":
            return [areas(name, palette.wall, **boxes)]
        if name in ("pit", "hole", "cliff"):
            hatching = {"shape": "/", "size": 9, "solidity": 0.25, "fgopacity": 0.3}
            hatching |= {"bgcolor": colour, "fgcolor": ink(palette, shade)}
            hatched = areas(name, colour, fillpattern=hatching, **boxes)
            return [areas(name, palette.negative, **boxes) if tiny else hatched]
        rings = joined(geometry.box(state, -2 if tiny else 4) for state in states)
        look = (palette.positive, 3) if tiny else (ink(palette, shade), 1.5)
        return [areas(name, colour, **boxes), lines("rings", *look, **rings)]

    def _tile_labels(self) -> list[Json]:
        geometry, font = self.geometry, self.geometry.font
        labels = []
        for state, tile in enumerate(self.grid.tiles):
            if tile.standable or tile.kind == "wall":
                continue
            name, reward = self.grid.name(state), plain(tile.reward, signed=True)
            brief = reward if self.grid.tiles[state].kind == "restart" else name
            # The fullest wording that fits.
            for words in ([f"{name} {reward}"], [name, reward], [brief], [name[0].upper()]):
                fits = text_width(max(map(len, words)), font) * 0.9 <= geometry.cell_width - 6
                if fits and len(words) * font * 1.3 <= geometry.cell_height:
                    colour = ink(self.palette, self._tile_shade(state))
                    labels.append((*geometry.centre(state), "<br>".join(words), colour))
                    break
        if not labels:
            return []
        x, y, text, colours = map(list, zip(*labels, strict=True))
        return [texts("tiles", font, colours, x=x, y=y, text=text, textfont={"weight": 700})]

    def _wind(self) -> list[Json]:
        windy = {column: push for column, push in enumerate(self.grid.wind) if push}
        if not windy or self.geometry.cell_width < text_width(3 + self.grid.gusts, SMALLEST_FONT):
            return []
        gusts = "±1" * self.grid.gusts
        wordy = self.geometry.cell_width >= text_width(8 + len(gusts), SMALLEST_FONT)
        return [
            texts(
                "wind", SMALLEST_FONT, self.palette.text, textfont={"weight": 700},
                x=[self.geometry.centre(column)[0] for column in windy],
                y=[self.geometry.height - MARGIN - STRIP / 2 + 2] * len(windy),
                text=[f"{'wind ' if wordy else ''}↑{push}{gusts}" for push in windy.values()],
            )
        ]  # fmt: skip
