"""Simpler boards for large worlds: only arrows on one, and one colour per cell on the other."""

import numpy as np

from qviz.figures.boards.cell_plan import CellPlan
from qviz.figures.boards.geometry import Geometry, joined, toward
from qviz.figures.boards.value_board import ValueBoard
from qviz.figures.boards.views import ValueView
from qviz.figures.boards.world_board import StillWorldBoard, WorldBoard
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill
from qviz.figures.moment import Moment
from qviz.figures.traces import areas, lines

MOST_CELLS_IN_DETAIL = 300
SMALLEST_ARROW_CELL = 8  # Pixels.


class LargeWorldBoard(WorldBoard):
    def cell_plan(self) -> CellPlan:
        return CellPlan(min(self.geometry.cell_width, self.geometry.cell_height) * 0.44, None, 0)

    def backdrop(self) -> list[Json]:
        return [self.floor()]

    def number_traces(self) -> list[Json]:
        return []

    def arrow_traces(self) -> list[Json]:
        """An arrow trace for each row, so that a step redraws only a few arrows."""
        rows = range(self.grid.height) if self._has_arrows else ()
        return [areas(f"arrows {row}", self.palette.muted) for row in rows]

    @property
    def _has_arrows(self) -> bool:
        return min(self.geometry.cell_width, self.geometry.cell_height) >= SMALLEST_ARROW_CELL

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        if not (arrows and self._has_arrows):
            return {}
        reach, centre = self.plan.reach, self.anchors[state]
        back, half = (-0.6, 0.6) if len(arrows) == 1 else (0.2, 0.4)
        corners = ((back, half), (1, 0), (back, -half))
        heads = ([toward(centre, a, x * reach, y * reach) for x, y in corners] for a in arrows)
        return {f"arrows {state // self.grid.width}": joined(heads)}


class LargeValueBoard(ValueBoard):
    def __init__(
        self, geometry: Geometry, palette: Palette, scale: ValueScale, view: ValueView
    ) -> None:
        super().__init__(geometry, palette, scale, view)
        self._shades = np.zeros((self.grid.height, self.grid.width), dtype=np.int64)

    def backdrop(self) -> list[Json]:
        grid, centre = self.grid, self.geometry.centre
        colours = [
            [i / (2 * SHADES), fill(self.palette, i - SHADES)] for i in range(2 * SHADES + 1)
        ]
        heatmap = {
            **{"type": "heatmap", "name": "cells", "hoverinfo": "skip", "showscale": False},
            **{"colorscale": colours, "zmin": -SHADES, "zmax": SHADES},
        }
        for axis, index, count, stride in (
            ("x", 0, grid.width, 1),
            ("y", 1, grid.height, grid.width),
        ):
            heatmap[axis] = [centre(cell * stride)[index] for cell in range(count)]
        return [heatmap]

    def grid_lines(self) -> list[Json]:
        return []

    def live_traces(self) -> list[Json]:
        return [lines("updated", self.palette.updated, 2.5)]

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        self.shade_cell(state, self.view.summarised(self.view.entries(moment, state)))

    def shade_cell(self, state: int, value: float) -> None:
        """Any value but zero gets some colour, to show how far the agent has been."""
        self._shades.flat[state] = self.wedge_scale.shade(value) or int(value > 0) - int(value < 0)

    def paint_rows(self, canvas: Canvas) -> None:
        for row, shades in enumerate(self._shades.tolist()):
            canvas.draw(self.panel, row, {"cells": {"z": [shades]}})

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self.paint_rows(canvas)
        updated = self.view.outlines(moment).updated
        boxes = [self.geometry.box(updated[0], inset=-1.5)] if updated else []
        canvas.draw(self.panel, "step", {"updated": joined(boxes)} if boxes else {})


def is_large(geometry: Geometry) -> bool:
    return len(geometry.grid.tiles) > MOST_CELLS_IN_DETAIL


def world_board(
    geometry: Geometry,
    palette: Palette,
    scale: ValueScale,
    mark_wrong: bool = False,
    path_colour: str = "",
) -> WorldBoard:
    if is_large(geometry):
        return LargeWorldBoard(geometry, palette, scale, path_colour=path_colour)
    return WorldBoard(geometry, palette, scale, mark_wrong, path_colour)


def still_world_board(geometry: Geometry, palette: Palette, scale: ValueScale) -> WorldBoard:
    return (LargeWorldBoard if is_large(geometry) else StillWorldBoard)(geometry, palette, scale)


def value_board(
    geometry: Geometry, palette: Palette, scale: ValueScale, view: ValueView, all_numbers: bool
) -> ValueBoard:
    if is_large(geometry):
        return LargeValueBoard(geometry, palette, scale, view)
    return ValueBoard(geometry, palette, scale, view, all_numbers)
