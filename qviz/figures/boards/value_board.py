"""The heatmap with four wedges a cell, one for each action."""

from math import ceil

import numpy as np

from qviz.figures.boards.board import Board
from qviz.figures.boards.geometry import Geometry, joined
from qviz.figures.boards.memo import memoised
from qviz.figures.boards.views import ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import CountScale, Palette, ValueScale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, brief_count
from qviz.figures.traces import lines
from qviz.rl.mdp import Floats
from qviz.worlds.grid import ACTIONS

UNTRIED = "•"
EVERY_ACTION = range(len(ACTIONS))
FINEST = 4
LEVELS = range(1, FINEST + 1)  # Outline strengths, for entries updated by traces or planning.
FAINTEST = 0.005


class ValueBoard(Board):
    panel = "values"
    texts_per_cell = len(ACTIONS)

    def __init__(
        self, geometry: Geometry, palette: Palette, scale: ValueScale, view: ValueView
    ) -> None:
        super().__init__(geometry, palette, scale)
        self.view = view
        self._shaded_wedges = memoised(self._shade_wedges, self.cache_key)
        self._outlines = memoised(self._outline, self.cache_key)
        self._label_points = {
            state: [geometry.wedge_label(state, action) for action in EVERY_ACTION]
            for state in self.cells
        }
        self._levels: dict[tuple[int, int], int] = {}

    @property
    def wedge_scale(self) -> ValueScale | CountScale:
        return self.view.scale or self.scale

    def grid_lines(self) -> list[Json]:
        boxes = map(self.geometry.box, self.cells)
        diagonals = joined([box[corner], box[corner + 2]] for box in boxes for corner in (0, 1))
        return [
            lines("diagonals", self.palette.muted, 1, opacity=0.22, **diagonals),
            self.cell_borders(self.palette.muted, 1),
        ]

    def live_traces(self) -> list[Json]:
        palette = self.palette
        width = 4 if self.geometry.cell_height > 50 else 3
        outlines = [
            *(lines(f"also {n}", palette.updated, 1 + n * 0.4, opacity=n / FINEST) for n in LEVELS),
            lines("halo", palette.background, width + 2.5),
            lines("source", palette.source, width),
            lines("updated", palette.updated, width),
            lines("both", palette.source, width, dash="7px,7px"),
        ]
        wrong = [lines("wrong", palette.text, 2, dash="2px,3px")] if self.view.against_truth else []
        return [*wrong, *outlines, *self.number_traces()]

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        entries = self.view.entries(moment, state)
        shades = [self.wedge_scale.shade(value) for value in entries.values]
        marks = dict(self._shaded_wedges(state, *shades))
        if self.view.against_truth and (wrong := moment.wrong(state)):
            marks["wrong"] = joined(self.geometry.wedge(state, action) for action in wrong)

        write, digits = brief_count if self.view.counts else brief, self.geometry.wedge_digits
        words = [
            UNTRIED if not known else write(value, digits) if digits else ""
            for value, known in zip(entries.values, entries.known, strict=True)
        ]
        if any(words):
            points = self._label_points[state]
            bold = [action for action in entries.best if entries.known[action]]
            marks[self.number_trace[state]] = self.numbers(points, words, shades, bold)
        canvas.draw(self.panel, state, marks)

    def _shade_wedges(self, state: int, *shades: int) -> dict[str, Json]:
        return self.shaded([self.geometry.wedge(state, action) for action in EVERY_ACTION], shades)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self._paint_others(canvas, moment.detail.also if self.view.outlines_also else None)
        step, (updated, sources) = moment.last, self.view.outlines(moment)
        marks = self._outlines(updated, step.next_state, *sources) if step else {}
        canvas.draw(self.panel, "step", marks)

    def _outline(
        self, entry: tuple[int, int] | None, next_state: int, *actions: int
    ) -> dict[str, Json]:
        """Outlines for the updated entry, and for the next entries that its target used."""
        updated = [self.geometry.wedge(*entry)] if entry else []
        sources = [self.geometry.box(next_state)]
        if len(actions) < len(ACTIONS):
            sources = [self.geometry.wedge(next_state, action) for action in actions]
        both = [wedge for wedge in updated if wedge in sources]
        shapes = {"updated": updated, "source": sources, "both": both, "halo": updated + sources}
        return {trace: joined(outlines) for trace, outlines in shapes.items() if outlines}

    def _paint_others(self, canvas: Canvas, shares: Floats | None) -> None:
        """Traces, planned moves and the like: the larger an entry's share, the bolder its line."""
        levels = {}
        if shares is not None:
            for state, action in np.argwhere(shares > FAINTEST).tolist():
                levels[state, action] = ceil(FINEST * shares[state, action] ** 0.5)
        for entry, _ in levels.items() ^ self._levels.items():
            outline = joined([self.geometry.wedge(*entry)])
            marks = {f"also {levels[entry]}": outline} if entry in levels else {}
            canvas.draw(self.panel, str(entry), marks)
        self._levels = levels
