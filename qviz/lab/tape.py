"""A run as frames for the player: first everything, then only what changes."""

from collections import deque
from collections.abc import Iterable
from dataclasses import asdict
from time import perf_counter
from typing import Protocol
from uuid import uuid4

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.exact import Solution, truth
from qviz.figures.arrangement import arrange
from qviz.figures.board import Board
from qviz.figures.canvas import Canvas, Json
from qviz.figures.chart import Chart
from qviz.figures.colours import DARK, LIGHT, value_scale
from qviz.figures.episode_charts import ProgressChart, ReturnChart
from qviz.figures.inspector import Inspector
from qviz.figures.large_boards import both_boards, is_large
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.progress import MeasuredRun
from qviz.figures.story import Story
from qviz.figures.table import Table
from qviz.figures.td_chart import TDChart
from qviz.figures.views import TABLE, ValueView, chosen_view, views_for
from qviz.lab.request import View
from qviz.mdp import Floats


class CellPainter(Protocol):
    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None: ...


class StepPainter(Protocol):
    def paint_step(self, canvas: Canvas, moment: Moment) -> None: ...


class Tape:
    """Starts where the run is, and only goes forward. Any fork or new view needs a new tape."""

    def __init__(self, measured: MeasuredRun, view: View, returns_before: Floats) -> None:
        self.id = uuid4().hex
        self.view = view
        self.seconds_per_frame = 0.0  # To draw one. The player asks for fewer if they are slow.
        self._measured = measured
        self._canvas = Canvas()
        self._drawn: tuple[Solution | None, np.ndarray] | None = None
        run, world = measured.run, measured.run.world
        self.step = run.steps
        self._recent = deque(run.recent(RECENT_STEPS), RECENT_STEPS)

        palette, offered = DARK if view.dark else LIGHT, views_for(run.algorithm)
        chosen, values = chosen_view(run.algorithm, view.values)
        self._values = values
        # The recipe's last γ sizes the colours, so they hold steady while it plays.
        scale = value_scale(world.grid, truth(world, run.recipe.last_settings.gamma)[0])
        plan = arrange(world.grid, view.width, view.height, alone=view.enlarged)
        way, wedges = both_boards(plan.world, plan.values, palette, scale, values)
        boards: list[Board] = [way] if chosen == TABLE else [way, wedges]
        size = view.chart_width, view.chart_height
        charts: tuple[Chart, ...] = (
            TDChart(*size, palette, scale),
            ReturnChart(*size, palette, returns_before),
            ProgressChart(*size, palette, measured.measures),
        )
        table = Table(world, palette, wedges.wedge_scale, values)
        predicting = view.predict and run.algorithm.predictable
        inspected = view.cell in wedges.cells and not predicting
        self._inspector = Inspector(run, view.cell) if view.cell is not None and inspected else None

        self._cell_painters: list[CellPainter] = [*boards, table]
        self._step_painters: list[StepPainter] = [*boards, *charts, table, Story(view.in_lesson)]
        if self._inspector:
            self._step_painters.append(self._inspector)
        panels: list[Board | Chart] = [*boards, *charts]
        self.scene: Json = {
            "figures": {panel.panel: panel.figure() for panel in panels},
            "geometry": {"world": plan.world.describe(), "values": plan.values.describe()},
            "stacked": plan.stacked,
            "palette": asdict(palette),
            "legend": wedges.wedge_scale.legend(palette),
            "captions": _captions(run.algorithm, chosen, values, is_large(plan.world)),
            "views": {"offered": {name: v.title for name, v in offered.items()}, "chosen": chosen},
            "predictable": run.algorithm.predictable,
            "predicting": predicting,
            "table": table.describe(),
            "inspected": view.cell if inspected else None,
        }

    def frame(self, step: int) -> Json:
        """Go on to a step, and say what has changed on screen."""
        self._go_to(step)
        started, first = perf_counter(), self._drawn is None
        moment = Moment(
            self._measured.run, self._recent, self.view.predict and step != self.view.revealed
        )
        for state in self._changed_states(moment):
            for cell_painter in self._cell_painters:
                cell_painter.paint_cell(self._canvas, moment, state)
        for step_painter in self._step_painters:
            step_painter.paint_step(self._canvas, moment)
        # A network changes every cell at every step. A table does so only in a tape's first frame.
        if not (first and moment.run.algorithm.tabular):
            spent, usual = perf_counter() - started, self.seconds_per_frame
            self.seconds_per_frame = spent if first else usual + (spent - usual) / 10
        return {"step": step, "patch": self._canvas.take_patch()}

    def _go_to(self, step: int) -> None:
        run = self._measured.run
        # Only the last few steps are drawn one by one, unless an inspector is listening to all.
        unseen = self.step if self._inspector else max(self.step, step - RECENT_STEPS)
        if run.steps != unseen:
            self._measured.seek(unseen)
        while run.steps < step:
            self._measured.advance(run.steps + 1)
            assert run.last is not None
            self._recent.append(run.last)
            if self._inspector:
                self._inspector.note(run)
        self.step = step

    def _changed_states(self, now: Moment) -> Iterable[int]:
        numbers = np.hstack([now.q, now.visits, self._values.table(now)])
        changed = now.run.world.standable
        if self._drawn and self._drawn[0] is now.solution:
            changed = changed & np.any(self._drawn[1] != numbers, axis=1)
        self._drawn = now.solution, numbers
        return map(int, np.flatnonzero(changed))


def _captions(algorithm: Algorithm, chosen: str, values: ValueView, large: bool) -> Json:
    if large:
        world = "click a cell for its values"
        return {
            "world": world,
            "values": "" if chosen == TABLE else "one colour a cell",
            "also": "",
        }
    usual = "colour: value of the best move · arrows: greedy policy"
    return {
        "world": "✖ marks a wrong arrow" if values.against_truth else usual,
        "values": values.caption,
        "also": "" if chosen == TABLE else algorithm.also_label,
    }
