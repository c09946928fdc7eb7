"""The heatmap with four wedges a cell, one for each action."""

from math import ceil
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.board import Board
from qviz.figures.boards.cell_plan import wedge_outline
from qviz.figures.boards.geometry import Geometry, Shape, joined
from qviz.figures.boards.memo import memoised
from qviz.figures.boards.views import Entries, ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import CountScale, Palette, ValueScale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, brief_count
from qviz.figures.traces import lines
from qviz.rl.mdp import Floats
from qviz.worlds.grid import ACTIONS

UNTRIED = "•"
BLANK = "\N{NO-BREAK SPACE}"  # A label that stays in place is far quicker to rewrite than to make.
EVERY_ACTION = range(len(ACTIONS))
FINEST = 4
LEVELS = range(1, FINEST + 1)  # Outline strengths, for entries updated by traces or planning.
FAINTEST = 0.005


class Cell(NamedTuple):
    entries: Entries
    summary: float
    shades: list[int]
    marks: dict[str, Json]  # All but its numbers.


class ValueBoard(Board):
    panel = "values"
    texts_per_cell = len(ACTIONS)

    def __init__(
        self,
        geometry: Geometry,
        palette: Palette,
        scale: ValueScale,
        view: ValueView,
        all_numbers: bool = False,
    ) -> None:
        super().__init__(geometry, palette, scale)
        self.view, self.all_numbers = view, all_numbers
        self._write = brief_count if view.counts else brief
        self._parts = memoised(self._join_parts, self.cache_key)
        self._outlines = memoised(self._outline, self.cache_key)
        self._label_points = {
            state: [geometry.wedge_label(state, action) for action in EVERY_ACTION]
            for state in self.cells
        }
        self._cells: dict[int, Cell] = {}
        self._unfinished: set[int] = set()
        self._levels: dict[tuple[int, int], int] = {}
        # The cells of this step's update, each with the action that is outlined, if just one is.
        self._in_update: dict[int, int | None] = {}

    @property
    def wedge_scale(self) -> ValueScale | CountScale:
        return self.view.shading(self.scale)

    def grid_lines(self) -> list[Json]:
        wedges = (self.geometry.wedge(state, a) for state in self.cells for a in EVERY_ACTION)
        diagonals = joined(wedge[:2] for wedge in wedges)
        return [
            lines("diagonals", self.palette.muted, 1, opacity=0.22, **diagonals),
            self.cell_borders(self.palette.background, 2),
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
        """Its numbers depend on the step too, so `paint_step` finishes it."""
        entries = self.view.entries(moment, state)
        shades = list(map(self.wedge_scale.shade, entries.values))
        marks = self._shaded(state, shades)
        if self.view.against_truth and (wrong := moment.wrong(state)):
            marks["wrong"] = joined(line for a in wrong for line in self._round_wedge(state, a))
        self._cells[state] = Cell(entries, self.view.summarised(entries), shades, marks)
        self._unfinished.add(state)

    def _finish(self, canvas: Canvas, state: int) -> None:
        cell, digits = self._cells[state], self.geometry.wedge_digits
        if self.geometry.has_middle:
            canvas.draw(self.panel, state, self._with_middle(state, cell))
            return
        (values, known, best), summary, shades, marks = cell
        # A sum of visits is none of the entries, so all are written.
        has_all = self.all_numbers or state in self._in_update or summary not in values

        def word(value: float) -> str:
            return self._write(value, digits) if digits and (has_all or value == summary) else BLANK

        words = [word(values[action]) if known[action] else UNTRIED for action in EVERY_ACTION]
        if digits or UNTRIED in words:
            bold = [action for action in best if known[action]]
            numbers = self.numbers(self._label_points[state], words, shades, bold)
            marks = marks | {self.number_trace[state]: numbers}
        canvas.draw(self.panel, state, marks)

    def _with_middle(self, state: int, cell: Cell) -> dict[str, Json]:
        """The one number that a small cell has room for: the outlined value, or else its best."""
        (values, known, _), outlined = cell.entries, self._in_update.get(state)
        number = cell.summary if outlined is None else values[outlined]
        shade = self.wedge_scale.shade(number)
        sources = [action for action in EVERY_ACTION if values[action] == number] or EVERY_ACTION
        word = self._write(number) if any(known[action] for action in sources) else UNTRIED
        numbers = self.numbers([self.geometry.centre(state)], [word], [shade], bold=[0])
        shaded = self._shaded(state, [*cell.shades, shade])
        return cell.marks | shaded | {self.number_trace[state]: numbers}

    def _shaded(self, state: int, shades: list[int]) -> dict[str, Json]:
        """Marks that fill each wedge, and then any middle, with its shade. Zero is the floor's."""
        alike: dict[int, tuple[int, ...]] = {}
        for part, shade in enumerate(shades):
            if shade:
                alike[shade] = (*alike.get(shade, ()), part)
        return {f"shade {shade}": self._parts(state, parts) for shade, parts in alike.items()}

    def _join_parts(self, state: int, parts: tuple[int, ...]) -> Json:
        wedge, middle = self.geometry.wedge, self.geometry.middle
        return joined(wedge(state, n) if n in EVERY_ACTION else middle(state) for n in parts)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self._paint_others(canvas, moment.detail.also if self.view.outlines_also else None)
        step, (updated, sources) = moment.last, self.view.outlines(moment)
        marks = self._outlines(updated, step.next_state, *sources) if step else {}
        canvas.draw(self.panel, "step", marks)

        cells: dict[int, int | None] = {}
        if step:
            cells[step.next_state] = sources[0] if len(sources) == 1 else None
            cells[(moment.updated or (step.state,))[0]] = updated[1] if updated else None
        before, self._in_update = self._in_update, cells
        changed = before.keys() ^ cells.keys()
        if self.geometry.has_middle:
            changed = before.keys() | cells.keys()
        for state in self._unfinished | (changed & self._cells.keys()):
            self._finish(canvas, state)
        self._unfinished.clear()

    def _outline(
        self, entry: tuple[int, int] | None, next_state: int, *actions: int
    ) -> dict[str, Json]:
        """Outlines for the updated entry, and for the next entries that its target used."""
        updated = self._round_wedge(*entry) if entry else []
        sources = [self.geometry.box(next_state)]
        if len(actions) < len(ACTIONS):
            sources = [line for a in actions for line in self._round_wedge(next_state, a)]
        both = [line for line in updated if line in sources]
        shapes = {"updated": updated, "source": sources, "both": both, "halo": updated + sources}
        return {trace: joined(outlines) for trace, outlines in shapes.items() if outlines}

    def _round_wedge(self, state: int, action: int) -> list[Shape]:
        outline = wedge_outline(self.geometry, action)
        return [[self.geometry.within(state, point) for point in line] for line in outline]

    def _paint_others(self, canvas: Canvas, shares: Floats | None) -> None:
        """Traces, planned moves and the like: the larger an entry's share, the bolder its line."""
        levels = {}
        if shares is not None:
            for state, action in np.argwhere(shares > FAINTEST).tolist():
                levels[state, action] = ceil(FINEST * shares[state, action] ** 0.5)
        for entry, _ in levels.items() ^ self._levels.items():
            outline = joined(self._round_wedge(*entry))
            marks = {f"also {levels[entry]}": outline} if entry in levels else {}
            canvas.draw(self.panel, str(entry), marks)
        self._levels = levels
