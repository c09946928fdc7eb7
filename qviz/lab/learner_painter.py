"""One learner's part of the screen: its boards, its words, and the cell being inspected."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from typing import Protocol

import numpy as np

from qviz.exact import Solution
from qviz.exact.path import Path
from qviz.figures.boards.arrangement import Arrangement
from qviz.figures.boards.board import Board
from qviz.figures.boards.choosing import is_large, value_board, world_board
from qviz.figures.boards.geometry import Geometry
from qviz.figures.boards.graph_geometry import GraphGeometry, is_drawn
from qviz.figures.boards.views import TABLE, WORLD, ValueView, chosen_view, views_for
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette, ValueScale, value_scale
from qviz.figures.moment import Moment
from qviz.figures.numbers import plain
from qviz.figures.progress import MeasuredRun
from qviz.figures.words import backup, story
from qviz.figures.words.equation import equation, equation_in_rows
from qviz.figures.words.inspector import Inspector
from qviz.figures.words.path import moves_at_random, summary_of, walk_summary
from qviz.figures.words.table import TableRows
from qviz.lab.commands import View
from qviz.run import Run

PREFIXES = ("", "second ")  # Of each learner's channels.
ONE_ROW_WIDTH = 700  # Pixels that the equation needs. qviz/player/styles/narrow.css agrees.


class StatePainter(Protocol):
    scale: ValueScale

    def paint(self, canvas: Canvas, moment: Moment, changed: Sequence[int]) -> None: ...


def view_shown(run: Run, view: View, learner: int, is_alone: bool) -> str:
    """The name of a view of the values or, where each of two learners has one board, "world"."""
    wanted = view.views[min(learner, len(view.views) - 1)] if view.views else WORLD
    offered = _offered(run, view, is_alone)
    return wanted if wanted in offered else next(iter(offered))


def _offered(run: Run, view: View, is_alone: bool) -> dict[str, str]:
    views = views_for(run.algorithm).items()
    titles = {name: v.title for name, v in views if view.with_exact or not v.needs_solution}
    if not is_drawn(run.world):  # Every view is then a table.
        return {name: title for name, title in titles.items() if name != TABLE}
    if is_alone or WORLD not in view.show:
        return titles
    return {WORLD: "World"} | (titles if "values" in view.show else {})


class LearnerPainter:
    def __init__(
        self,
        run: Run,
        view: View,
        learner: int,
        is_alone: bool,
        plan: Arrangement,
        palette: Palette,
    ) -> None:
        """Call `restart` before painting."""
        self.canvas, self._prefix = Canvas(PREFIXES[learner]), PREFIXES[learner]
        self._view, self._palette = view, palette
        self._drawn: tuple[Solution | None, list[np.ndarray]] | None = None
        self._summarised: object = None
        shown = view_shown(run, view, learner, is_alone)
        self._values = values = chosen_view(run.algorithm, shown)[1]
        names = [WORLD, "values"] if is_alone else [WORLD if shown == WORLD else "values"]
        names = [name for name in names if name in view.show]

        self.scale, colour = _scale_for(run), palette.learners[learner]
        has_boards, self._world = is_drawn(run.world), None
        if has_boards and WORLD in names:
            self._world = world_board(
                plan.world, palette, self.scale, values.against_truth, colour, run.algorithm.plans
            )
        boards: list[Board] = [self._world] if self._world else []
        if has_wedges := has_boards and "values" in names and shown != TABLE:
            boards.append(value_board(plan.values, palette, self.scale, values, view.all_numbers))
        table = TableRows(run.world, palette, self.scale, values)
        self._painters: list[StatePainter] = [*boards, table]
        self.can_predict = is_alone and run.algorithm.predictable
        self.is_predicting = view.predict and self.can_predict
        is_inspected = view.learner == learner and _can_stand(run, view.cell)
        self._inspected = view.cell if is_inspected and not self.is_predicting else None

        self._scene: Json = {
            "figures": {board.panel: board.figure() for board in boards},
            "geometry": {name: _describe(getattr(plan, name)) for name in names},
            "captions": _captions(run, values, has_wedges, is_large(plan.world)),
            "views": {"offered": _offered(run, view, is_alone), "chosen": shown},
            "hasMoreNumbers": has_wedges and not values.by_state and _hides_numbers(plan.values),
            "canTest": not moves_at_random(run),
            "hasColours": shown != WORLD or not is_large(plan.world),
            "table": table.describe(),
            "inspected": self._inspected,
        }

    def take_scene(self) -> Json:
        scene, self._scene = self._scene, {}
        return scene

    def restart(self, measured: MeasuredRun) -> None:
        self._measured, run = measured, measured.run
        self._step = run.steps
        self.scale = _scale_for(run)
        for painter in self._painters:
            if painter.scale != self.scale:
                painter.scale, self._drawn = self.scale, None
        legend = self._values.shading(self.scale).legend(self._palette)
        self.canvas.draw("values", "scale", {"legend": legend})
        cell, with_exact = self._inspected, self._view.with_exact
        self._inspector = None if cell is None else Inspector(run, cell, with_exact)

    def go_to(self, step: int) -> Moment:
        run = self._measured.run
        if self._inspector:  # It must see every step.
            self._measured.seek(self._step)
            for following in range(self._step + 1, step + 1):
                self._measured.advance(following)
                self._inspector.note(run)
        else:
            self._measured.seek(step)
        self._step = step
        return Moment(run, self.is_predicting and step != self._view.revealed)

    def paint(self, moment: Moment) -> None:
        changed = self._changed_states(moment)
        for painter in self._painters:
            painter.paint(self.canvas, moment, changed)
        if self._inspector:
            self._inspector.paint_step(self.canvas, moment)
        if self._summarised != (summarised := (moment.path, moment.solution, moment.run.world)):
            self._summarised = summarised
            words = summary_of(moment)
            self.canvas.draw("story", "path", {"path": {"words": words}})

    def tell_in_full(self, moment: Moment) -> None:
        is_narrow = self._view.width < ONE_ROW_WIDTH
        if moment.run.algorithm.plans:
            rows = backup.backup_equation(moment, self._view.width, is_narrow)
            story.paint_story(self.canvas, moment, backup.backup_sentence(moment), rows)
            return
        has_lessons = self._view.has_lessons and "controls" in self._view.show
        invitation = story.INVITATION + story.TO_LESSONS * has_lessons
        invitation = story.PREDICTING if moment.run.algorithm.evaluates else invitation
        words = story.sentence(moment, story.WAITING if self._view.in_lesson else invitation)
        rows = equation_in_rows(moment) if is_narrow else [equation(moment)]
        story.paint_story(self.canvas, moment, words, rows)

    def tell_briefly(
        self, moment: Moment, other: Moment, name: str, differing: Collection[str], is_waiting: bool
    ) -> None:
        if moment.run.algorithm.plans:
            words = backup.brief_backup_sentence(moment, is_waiting)
            rows, record = (
                backup.brief_backup_equation(moment),
                backup.against_a_sample(moment, other),
            )
        else:
            words = story.brief_sentence(moment, is_waiting)
            rows, record = equation_in_rows(moment, differing), story.record(moment.run)
        story.paint_story(self.canvas, moment, words, rows)
        about = {"name": name, "record": record, "chooses": "choice" in differing}
        self.canvas.draw("story", "learner", {"about": about})

    def walk_channels(self, walk: Path) -> list[Json]:
        """For each step of a test walk, the channels that take the place of the frame's own."""
        world, board, steps = self._measured.run.world, self._world, []
        for taken, travel in enumerate([None, *map(world.travel, walk.moves)]):
            channels: Json = {}
            if board:
                marks = board.agent(travel, travel.landing if travel else walk.start, None)
                for trace in (*board.agent_traces, *board.scenery.moving):
                    channels[f"world/{trace}"] = {"walk": marks[trace]} if trace in marks else {}
            is_over = taken == len(walk.moves)
            words = walk_summary(world, walk) if is_over else f"Testing: step *{taken}*"
            channels["story/path"] = {"path": {"words": words}}
            steps.append({self._prefix + name: channel for name, channel in channels.items()})
        return steps

    def _changed_states(self, now: Moment) -> list[int]:
        numbers = self._values.numbers(now)
        # NaN never equals itself, so an entry with no value would seem to change at every step.
        tables = [now.q, now.visits, np.where(np.isnan(numbers), np.inf, numbers)]
        if now.is_by_state:
            tables += [now.arrows, np.nan_to_num(now.values[:, None])]
        if now.flipped is not None:
            tables.append(now.flipped[:, None])
        changed = now.run.world.standable
        if self._drawn and self._drawn[0] is now.solution:
            first, *others = map(np.not_equal, self._drawn[1], tables)
            changed = changed & reduce(np.logical_or, others, first).any(axis=1)
        self._drawn = now.solution, tables
        states: list[int] = changed.nonzero()[0].tolist()
        return states


def _scale_for(run: Run) -> ValueScale:
    """The recipe's last settings size the colours, so they hold steady while it plays."""
    last = run.recipe.last_settings
    world = run.world.changed(last._asdict())
    scale = value_scale(world, run.algorithm.truth(world, last)[0])
    is_usual = run.algorithm.tabular and not run.settings.initial_q
    return scale if is_usual else replace(scale, signs=(-1, 1))


def _can_stand(run: Run, state: int | None) -> bool:
    return state in range(len(run.world.standable)) and bool(run.world.standable[state])


def _describe(geometry: Geometry) -> Json:
    """Where there is no picture, the browser needs only the room for the table."""
    size = {"width": geometry.width, "height": geometry.height}
    return geometry.describe() if is_drawn(geometry.world) else size | {"nodes": []}


def _hides_numbers(geometry: Geometry) -> bool:
    """Whether "all numbers" would show any more."""
    return not isinstance(geometry, GraphGeometry) and bool(geometry.wedge_digits)


def _captions(run: Run, values: ValueView, has_board: bool, large: bool) -> Json:
    captions = run.algorithm.captions
    caption = values.caption.format(initial=plain(run.settings.initial_q))
    return {
        "values": "one colour a cell" if large and has_board else caption,
        "also": captions.also_label if has_board and values.outlines_also and not large else "",
        "inspector": captions.q_label or ("Q-values" if run.algorithm.has_action_values else "V"),
    }
