"""A run as frames for the player: first everything, then only what changes."""

from collections import deque
from dataclasses import asdict
from typing import Protocol
from uuid import uuid4

import numpy as np

from qviz.exact import Solution, try_to_solve
from qviz.figures.boards.arrangement import arrange
from qviz.figures.boards.board import Board
from qviz.figures.boards.large_boards import both_boards, is_large
from qviz.figures.boards.views import TABLE, ValueView, chosen_view, views_for
from qviz.figures.canvas import Canvas, Json, Marks
from qviz.figures.charts.chart import Chart
from qviz.figures.charts.episode_charts import GreyCurve, ProgressChart, ReturnChart
from qviz.figures.charts.td_chart import TDChart
from qviz.figures.colours import DARK, LIGHT, ValueScale, value_scale
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.numbers import fixed, plain
from qviz.figures.progress import MeasuredRun
from qviz.figures.words.inspector import Inspector
from qviz.figures.words.story import Story
from qviz.figures.words.table import TableRows
from qviz.lab.commands import View
from qviz.run import Run

SMALLEST_PANEL = 80  # Pixels.


class StepPainter(Protocol):
    def paint_step(self, canvas: Canvas, moment: Moment) -> None: ...


class CellPainter(StepPainter, Protocol):
    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None: ...


class FrameEncoder:
    """Makes a scene (the empty figures), then frames that hold only what has changed."""

    def __init__(self, run: Run, view: View) -> None:
        """Call `restart` before asking for a frame."""
        self.id, self.step = uuid4().hex, 0
        self._view, self._suited = view, _scene_of(run)
        self._canvas = Canvas()
        self._drawn: tuple[Solution | None, list[np.ndarray]] | None = None
        world = run.world
        width, height = max(view.width, SMALLEST_PANEL), max(view.height, SMALLEST_PANEL)
        size = max(view.chart_width, SMALLEST_PANEL), max(view.chart_height, SMALLEST_PANEL)

        palette, offered = DARK if view.dark else LIGHT, views_for(run.algorithm)
        chosen, values = chosen_view(run.algorithm, view.values)
        self._values, self._palette, scale = values, palette, _scale_for(run)
        plan = arrange(world.grid, width, height, alone=view.enlarged)
        way, wedges = both_boards(plan.world, plan.values, palette, scale, values)
        boards: list[Board] = [way] if chosen == TABLE else [way, wedges]
        table = TableRows(world, palette, scale, values)
        self._cell_painters: list[CellPainter] = [*boards, table]
        self._returns, self._progress = ReturnChart(*size, palette), ProgressChart(*size, palette)
        td_errors = TDChart(*size, palette, scale)
        self._charts: list[Chart] = [td_errors, self._returns, self._progress]
        self._scaled: list[Board | TableRows | TDChart] = [*boards, table, td_errors]
        predicting = view.predict and run.algorithm.predictable
        self._inspected = view.cell if view.cell in wedges.cells and not predicting else None

        panels: list[Board | Chart] = [*boards, *self._charts]
        self._scene: Json = {
            "figures": {panel.panel: panel.figure() for panel in panels},
            "geometry": {"world": plan.world.describe(), "values": plan.values.describe()},
            "stacked": plan.stacked,
            "palette": asdict(palette),
            "captions": _captions(run, chosen, values, is_large(plan.world)),
            "views": {"offered": {name: v.title for name, v in offered.items()}, "chosen": chosen},
            "predictable": run.algorithm.predictable,
            "predicting": predicting,
            "table": table.describe(),
            "inspected": self._inspected,
        }

    def take_scene(self) -> Json:
        """The scene is sent only once, and is large, so the encoder does not keep it."""
        scene, self._scene = self._scene, {}
        return scene

    def suits(self, run: Run, view: View) -> bool:
        """Whether its scene is the one that a new encoder would have."""
        return view == self._view and _scene_of(run) == self._suited

    def is_at(self, measured: MeasuredRun, step: int) -> bool:
        return measured is self._measured and step == self.step

    def restart(self, measured: MeasuredRun, grey_curve: GreyCurve | None) -> None:
        """Go on from wherever a run now is. It may have jumped, changed, or be another run."""
        self._measured, run = measured, measured.run
        self.step = run.steps
        self._recent = deque(run.recent(RECENT_STEPS), RECENT_STEPS)
        self._rescale(_scale_for(run))
        self._returns.restart(grey_curve)
        self._progress.restart(measured.measures)
        self._inspector = None if self._inspected is None else Inspector(run, self._inspected)
        painters: list[StepPainter] = [
            *self._cell_painters,
            *self._charts,
            Story(self._view.in_lesson),
        ]
        self._step_painters = [*painters, self._inspector] if self._inspector else painters

    def _rescale(self, scale: ValueScale) -> None:
        for painter in self._scaled:
            if painter.scale != scale:
                painter.scale, self._drawn = scale, None
        legend = (self._values.scale or scale).legend(self._palette)
        self._canvas.draw("values", "scale", {"legend": legend})

    def frame(self, step: int) -> Json:
        """Go on to a step, and say what has changed on screen."""
        self._go_to(step)
        view = self._view
        moment = Moment(self._measured.run, self._recent, view.predict and step != view.revealed)
        for state in self._changed_states(moment):
            for cell_painter in self._cell_painters:
                cell_painter.paint_cell(self._canvas, moment, state)
        for step_painter in self._step_painters:
            step_painter.paint_step(self._canvas, moment)
        self._canvas.draw("run", "step", _position(moment.run))
        return {"step": step, "patch": self._canvas.take_patch()}

    def _go_to(self, step: int) -> None:
        run = self._measured.run
        # Only the last few steps are drawn one by one, unless a cell is being inspected.
        unseen = self.step if self._inspector else max(self.step, step - RECENT_STEPS)
        if run.steps != unseen:
            self._measured.seek(unseen)
        for following in range(unseen + 1, step + 1):
            self._measured.advance(following)
            assert run.last is not None
            self._recent.append(run.last)
            if self._inspector:
                self._inspector.note(run)
        self.step = step

    def _changed_states(self, now: Moment) -> list[int]:
        numbers = self._values.numbers(now)
        # NaN never equals itself, so an entry with no value would seem to change at every step.
        tables = [now.q, now.visits, np.where(np.isnan(numbers), np.inf, numbers)]
        changed = now.run.world.standable
        if self._drawn and self._drawn[0] is now.solution:
            q, visits, shown = map(np.not_equal, self._drawn[1], tables)
            changed = changed & (q | visits | shown).any(axis=1)
        self._drawn = now.solution, tables
        states: list[int] = changed.nonzero()[0].tolist()
        return states


def _position(run: Run) -> Marks:
    """What the player and the controls need to know of each step."""
    position = {
        "episode": run.last.episode if run.last else 0,
        "finished": run.finished_episodes,
        "epsilon": run.epsilon,
        "epsilonText": fixed(run.epsilon),
    }
    return {"position": position, "settings": run.settings._asdict()}


def _scene_of(run: Run) -> object:
    """Two runs that agree in these have the same scene."""
    return run.world, run.algorithm, run.settings.initial_q


def _scale_for(run: Run) -> ValueScale:
    """The recipe's last γ sizes the colours, so they hold steady while it plays."""
    return value_scale(run.world.grid, try_to_solve(run.world, run.recipe.last_settings.gamma)[0])


def _captions(run: Run, chosen: str, values: ValueView, large: bool) -> Json:
    algorithm, has_board = run.algorithm, chosen != TABLE
    captions = {
        "world": "colour: value of the best move · arrows: greedy policy",
        "values": values.caption.format(initial=plain(run.settings.initial_q)),
        "also": algorithm.captions.also_label
        if has_board and values.outlines_also and not large
        else "",
        "inspector": algorithm.captions.q_label or "Q-values",
    }
    if large:
        captions["world"] = "click a cell for its values"
    elif values.against_truth:
        captions["world"] = "✖ marks a wrong arrow"
    elif algorithm.captions.q_label:
        captions["world"] = f"colour and arrows: best move · {algorithm.captions.q_label}"
    if large and has_board:
        captions["values"] = "one colour a cell"
    return captions
