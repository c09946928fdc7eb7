"""The heatmap, with a wedge for each action of each state."""

from math import ceil
from typing import NamedTuple

import numpy as np

from qviz.figures.boards.board import BLANK, Board
from qviz.figures.boards.geometry import Geometry, joined
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.boards.memo import memoised
from qviz.figures.boards.views import Entries, ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import CountScale, Palette, ValueScale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, brief_count
from qviz.figures.traces import lines
from qviz.rl.mdp import Floats

UNTRIED = "•"
MIDDLE = -1  # Stands for a cell's middle, among the actions that stand for its wedges.
FINEST = 4
LEVELS = range(1, FINEST + 1)  # Outline strengths, for entries updated by traces or planning.
FAINTEST = 0.005


class Cell(NamedTuple):
    entries: Entries
    summary: float
    shades: dict[int, int]  # By action.
    marks: dict[str, Json]  # All but its numbers.


class ValueBoard(Board):
    panel = "values"
    with_values = True

    def __init__(
        self,
        geometry: Geometry,
        palette: Palette,
        scale: ValueScale,
        view: ValueView,
        all_numbers: bool = False,
    ) -> None:
        super().__init__(geometry, palette, scale)
        # A graph's numbers each have a place of their own, so they never crowd each other.
        self.view, self.all_numbers = view, all_numbers or isinstance(geometry, GraphGeometry)
        self._write = brief_count if view.counts else brief
        self._parts = memoised(self._join_parts, self.cache_key)
        self._outlines = memoised(self._outline, self.cache_key)
        self._scenery_in = memoised(self._layer_scenery, self.cache_key)
        self._labels = memoised(self._label_points, self.cache_key)
        self._has_middles = bool(geometry.middle(0))
        self._cells: dict[int, Cell] = {}
        self._unfinished: set[int] = set()
        self._levels: dict[tuple[int, int], int] = {}
        # The states of this step's update, each with the action that is outlined, if just one is.
        self._in_update: dict[int, int | None] = {}

    @property
    def wedge_scale(self) -> ValueScale | CountScale:
        return self.view.shading(self.scale)

    def live_traces(self) -> list[Json]:
        palette = self.palette
        (_, top), _, (_, bottom), *_ = self.geometry.box(0)
        width = 4 if bottom - top > 50 and len(self.world.actions) == 4 else 3
        outlines = [
            *(lines(f"also {n}", palette.updated, 1 + n * 0.4, opacity=n / FINEST) for n in LEVELS),
            *self.lit_traces(width),
        ]
        wrong = [lines("wrong", palette.text, 2, dash="2px,3px")] if self.view.against_truth else []
        return [*wrong, *outlines, *self.number_traces()]

    def paint_state(self, canvas: Canvas, moment: Moment, state: int) -> None:
        """Its numbers depend on the step too, so `paint_step` finishes it."""
        entries, shade = self.view.entries(moment, state), self.wedge_scale.shade
        shades = {action: shade(entries.values[action]) for action in self.world.choices[state]}
        marks = self._shaded(state, shades)
        if self.view.against_truth and (wrong := moment.wrong(state)):
            outlines = (self.geometry.wedge_outline(state, action) for action in wrong)
            marks["wrong"] = joined(line for outline in outlines for line in outline)
        self._cells[state] = Cell(entries, self.view.summarised(entries), shades, marks)
        self._unfinished.add(state)

    def _finish(self, canvas: Canvas, state: int) -> None:
        cell = self._cells[state]
        numbers = self._with_middle if self._has_middles else self._on_wedges
        canvas.draw(self.panel, self.cell_of(state), cell.marks | numbers(state, cell))

    def _on_wedges(self, state: int, cell: Cell) -> dict[str, Json]:
        (values, known, best), summary, shades, _ = cell
        points, digits = self._labels(state)["points"], self.geometry.wedge_digits
        # A sum of visits is none of the entries, so all are written.
        has_all = self.all_numbers or state in self._in_update or summary not in values

        def word(value: float) -> str:
            return self._write(value, digits) if digits and (has_all or value == summary) else BLANK

        words = [word(values[action]) if known[action] else UNTRIED for action in points]
        if not words or not (digits or UNTRIED in words):
            return {}
        stressed = best if len(shades) > 1 else shades
        bold = [n for n, action in enumerate(points) if known[action] and action in stressed]
        return self.numbers(state, list(points.values()), words, [shades[a] for a in points], bold)

    def _label_points(self, state: int) -> Json:
        geometry, actions = self.geometry, self.world.choices[state]
        if isinstance(geometry, GraphGeometry):
            actions = [action for action in actions if geometry.has_words(state, action)]
        return {"points": {action: geometry.wedge_label(state, action) for action in actions}}

    def _with_middle(self, state: int, cell: Cell) -> dict[str, Json]:
        """The one number that a small cell has room for: the outlined value, or else its best."""
        (values, known, _), outlined = cell.entries, self._in_update.get(state)
        number = cell.summary if outlined is None else values[outlined]
        shade = self.wedge_scale.shade(number)
        sources = [action for action in cell.shades if values[action] == number] or cell.shades
        word = self._write(number) if any(known[action] for action in sources) else UNTRIED
        (left, top), _, (right, bottom), *_ = self.geometry.middle(state)
        centre = (left + right) / 2, (top + bottom) / 2
        shaded = self._shaded(
            state, cell.shades | ({MIDDLE: shade} if len(cell.shades) > 1 else {})
        )
        return shaded | self.numbers(state, [centre], [word], [shade], bold=[0])

    def _shaded(self, state: int, shades: dict[int, int]) -> dict[str, Json]:
        """Marks that fill each wedge, and any middle, with its shade. Zero is the floor's."""
        alike: dict[int, tuple[int, ...]] = {}
        for part, shade in shades.items():
            if shade:
                alike[shade] = (*alike.get(shade, ()), part)
        return {f"shade {shade}": self._parts(state, parts) for shade, parts in alike.items()}

    def _join_parts(self, state: int, parts: tuple[int, ...]) -> Json:
        wedge, middle = self.geometry.wedge, self.geometry.middle
        return joined(middle(state) if part == MIDDLE else wedge(state, part) for part in parts)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self._paint_others(canvas, moment.detail.also if self.view.outlines_also else None)
        step, (updated, sources) = moment.last, self.view.outlines(moment)
        updated = updated if updated and self.shows(updated[0]) else None
        sources = sources if step and self.shows(step.next_state) else ()
        marks = self._outlines(updated, step.next_state, *sources) if step else {}
        canvas.draw(
            self.panel, "step", marks or (self.lit_marks(moment) if self.view.is_learned else {})
        )
        canvas.draw(self.panel, "scenery", self._scenery_in(self.layer))

        cells: dict[int, int | None] = {}
        if step:
            cells[step.next_state] = sources[0] if len(sources) == 1 else None
            cells[(moment.updated or (step.state,))[0]] = updated[1] if updated else None
        before, self._in_update = self._in_update, cells
        changed = (
            before.keys() | cells.keys() if self._has_middles else before.keys() ^ cells.keys()
        )
        for state in self._unfinished.union(filter(self.shows, changed)):
            self._finish(canvas, state)
        self._unfinished.clear()

    def _layer_scenery(self, layer: int) -> dict[str, Json]:
        return dict(self.scenery.marks_for(layer, with_values=True))

    def _outline(
        self, entry: tuple[int, int] | None, next_state: int, *actions: int
    ) -> dict[str, Json]:
        """Outlines for the updated entry, and for the next entries that its target used."""
        geometry = self.geometry
        updated = geometry.wedge_outline(*entry) if entry else []
        sources = [line for a in actions for line in geometry.wedge_outline(next_state, a)]
        if len(actions) == len(self.world.choices[next_state]) > 1:
            sources = [geometry.box(next_state)]
        return self.outlined(updated, sources)

    def _paint_others(self, canvas: Canvas, shares: Floats | None) -> None:
        """Traces, planned moves and the like: the larger an entry's share, the bolder its line."""
        levels = {}
        if shares is not None:
            for state, action in np.argwhere(shares > FAINTEST).tolist():
                if self.shows(state):
                    levels[state, action] = ceil(FINEST * shares[state, action] ** 0.5)
        for entry, _ in levels.items() ^ self._levels.items():
            outline = joined(self.geometry.wedge_outline(*entry))
            marks = {f"also {levels[entry]}": outline} if entry in levels else {}
            canvas.draw(self.panel, str(entry), marks)
        self._levels = levels
