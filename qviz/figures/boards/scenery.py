"""The parts of a map that never change: floor, walls, tiles and wind."""

from collections import defaultdict

from qviz.figures.boards.geometry import (
    MARGIN,
    SMALLEST_FONT,
    WIND_STRIP,
    Geometry,
    Shape,
    joined,
    text_width,
)
from qviz.figures.canvas import Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, ink
from qviz.figures.numbers import plain
from qviz.figures.traces import areas, lines, texts

TINY_CELL = 16  # Pixels.


class Scenery:
    def __init__(self, geometry: Geometry, palette: Palette, scale: ValueScale) -> None:
        self.geometry, self.grid = geometry, geometry.grid
        self.palette, self.scale = palette, scale
        self.cells = [state for state, tile in enumerate(self.grid.tiles) if tile.standable]
        self._endings = {tile for tile in self.grid.tiles if not tile.standable}

    def floor(self) -> Json:
        (left, top), (right, bottom) = (
            self.geometry.corner(0),
            self.geometry.box(len(self.grid.tiles) - 1)[2],
        )
        x, y = [left, right, right, left], [top, top, bottom, bottom]
        return areas("floor", self.palette.neutral, x=x, y=y)

    def labels(self) -> list[Json]:
        return [*self._tile_labels(), *self._wind()]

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
