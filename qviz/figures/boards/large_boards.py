"""Simpler boards for large maps: only arrows on one, and one colour per cell on the other."""

from functools import cached_property

import numpy as np

from qviz.figures.boards.cell_plan import CellPlan
from qviz.figures.boards.geometry import along, joined, rectangle
from qviz.figures.boards.map_board import MapBoard
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.map_scenery import MapScenery
from qviz.figures.boards.value_board import ValueBoard
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, fill
from qviz.figures.moment import Moment
from qviz.figures.traces import areas, lines
from qviz.rl.mdp import Ints
from qviz.worlds.grid import STAY

SMALLEST_ARROW_CELL = 8  # Pixels.


class LargeMapBoard(MapBoard):
    @cached_property
    def plan(self) -> CellPlan:
        return CellPlan(min(self.geometry.cell_width, self.geometry.cell_height) * 0.44, None, 0)

    def backdrop(self) -> list[Json]:
        return self.scenery.floor()

    def number_traces(self, font: int = 0) -> list[Json]:
        return []

    def arrow_traces(self) -> list[Json]:
        """An arrow trace for each row, so that a step redraws only a few arrows."""
        rows = range(self.geometry.grid.height) if self._has_arrows else ()
        return [areas(f"arrows {row}", self.palette.muted) for row in rows]

    @property
    def _has_arrows(self) -> bool:
        return min(self.geometry.cell_width, self.geometry.cell_height) >= SMALLEST_ARROW_CELL

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        if not (arrows and self._has_arrows):
            return {}
        geometry, reach, centre = self.geometry, self.reach, self.geometry.centre(state)
        back, half = (-0.6, 0.6) if len(arrows) == 1 else (0.2, 0.4)
        corners = ((back, half), (1, 0), (back, -half))
        heads = (
            rectangle(centre, reach * 0.7, reach * 0.7)
            if direction == STAY
            else [
                along(centre, geometry.heading(direction), x * reach, y * reach) for x, y in corners
            ]
            for direction in (self.world.directions[action] or 0 for action in arrows)
        )
        return {f"arrows {state // geometry.grid.width}": joined(heads)}


class LargeValueBoard(ValueBoard):
    geometry: MapGeometry
    scenery: MapScenery

    @cached_property
    def _shades(self) -> Ints:
        return np.zeros((self.geometry.grid.height, self.geometry.grid.width), dtype=np.int64)

    def traces(self) -> list[Json]:
        fixed = *self.backdrop(), *self.scenery.tiles(), *self.scenery.labels()
        return [*fixed, lines("updated", self.palette.updated, 2.5)]

    def backdrop(self) -> list[Json]:
        grid, centre = self.geometry.grid, self.geometry.centre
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

    def paint_state(self, canvas: Canvas, moment: Moment, state: int) -> None:
        self.shade_cell(state, self.view.summarised(self.view.entries(moment, state)))

    def shade_cell(self, state: int, value: float) -> None:
        """Any value but zero gets some colour, to show how far the agent has been."""
        self._shades.flat[state] = self.wedge_scale.shade(value) or int(value > 0) - int(value < 0)

    def paint_rows(self, canvas: Canvas) -> None:
        for row, shades in enumerate(self._shades.tolist()):
            canvas.draw(self.panel, row, {"cells": {"z": [shades]}})

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self.paint_rows(canvas)
        updated = self.view.outlines(moment).updated or moment.lit
        boxes = [self.geometry.box(updated[0], inset=-1.5)] if updated else []
        canvas.draw(self.panel, "step", {"updated": joined(boxes)} if boxes else {})
