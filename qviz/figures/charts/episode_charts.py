"""The two charts that grow by the episode: return, and progress toward Q*."""

from abc import abstractmethod
from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

import numpy as np

from qviz.exact import Solution
from qviz.exact.evaluation import greedy_actions
from qviz.figures.boards.geometry import SMALLEST_FONT
from qviz.figures.canvas import Canvas, Json
from qviz.figures.charts.chart import Axis, Chart, axis_marks
from qviz.figures.moment import Moment
from qviz.figures.numbers import (
    FINE_STEPS,
    fixed,
    group_means,
    percent,
    plain,
    round_ticks,
    round_up,
)
from qviz.figures.progress import Closeness, spacing
from qviz.figures.traces import lines, markers, texts
from qviz.figures.words.health import network_trouble
from qviz.rl.mdp import Floats
from qviz.run import Change, Run

FEWEST_SHOWN = 10
MOST_DOTS = 30
TREND = 10  # How many points a smoothed return averages.
PIECE = 16  # Points of a curve that are sent together.
SHARE_BELOW_AXIS = 0.05  # The first returns can be so low that they would flatten all the others.


class EpisodeChart(Chart):
    """A chart that is redrawn only when an episode ends or a setting changes."""

    _drawn_for: tuple[int, list[Change]] | None = None
    _pieces = 0

    @abstractmethod
    def curves(self, run: Run) -> tuple[dict[str, Json], Axis]:
        """The marks for the episodes so far, and the y axis."""

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        run = moment.run
        changes = moment.changes
        if self._drawn_for == (run.finished_episodes, changes):
            return
        self._drawn_for = (run.finished_episodes, changes)
        marks, y = self.curves(run)
        reached = run.finished_episodes + (1 if changes else 0)
        last = round_up(max(reached, FEWEST_SHOWN), FINE_STEPS)
        x = Axis.through(0, last // 2, last, pad=0.02)
        placed = [(_episode_at(run, change), change) for change in changes]
        self._paint_curves(canvas, {name: mark for name, mark in marks.items() if "x" in mark})
        others = {name: mark for name, mark in marks.items() if "x" not in mark}
        others |= axis_marks(x, y) | self.change_marks(placed, (0, last), y.span)
        canvas.draw(self.panel, "episodes", others)

    def _paint_curves(self, canvas: Canvas, curves: dict[str, Json]) -> None:
        """Curves are sent in pieces, since a new episode usually changes only the last piece."""
        pieces = ceil(max((len(curve["x"]) for curve in curves.values()), default=0) / PIECE)
        for piece in range(max(pieces, self._pieces)):
            part = slice(piece * PIECE, (piece + 1) * PIECE)
            marks = {
                name: {path: values[part] for path, values in curve.items()}
                for name, curve in curves.items()
                if part.start < len(curve["x"])
            }
            canvas.draw(self.panel, piece, marks)
        self._pieces = pieces


def _episode_at(run: Run, change: Change) -> float:
    """The x position of a change: just before the first episode that it affected."""
    return int(np.searchsorted(run.episode_column("end_step"), change.step, side="right")) + 0.5


class GreyCurve(NamedTuple):
    """An earlier run, to compare with."""

    returns: Floats
    name: str


class ReturnChart(EpisodeChart):
    panel = "returns"

    def restart(self, before: GreyCurve | None) -> None:
        self._drawn_for, self.before = None, before or GreyCurve(np.zeros(0), "")

    def figure(self) -> Json:
        hover: Json = {
            "hoverinfo": None,
            "hovertemplate": "episode %{x}: %{y:.4~g}<extra>%{fullData.name}</extra>",
        }
        each = lines("each", self.palette.positive, 1, opacity=0.4, **hover)
        before = lines("before", self.palette.muted, 2, opacity=0.7, **hover)
        now = lines("return", self.palette.positive, 2.5, **hover)
        dots = markers("dots", {"size": 7, "color": self.palette.positive})
        return self.framed([each, before, now, dots])

    def curves(self, run: Run) -> tuple[dict[str, Json], Axis]:
        returns, gap = run.episode_column("return"), spacing(run.finished_episodes)
        earlier = self.before.returns[: len(returns)]
        marks = {"return": _means(returns, gap), "before": _means(earlier, gap)}
        marks = {name: mark for name, mark in marks.items() if mark["x"]}
        values = sorted(value for mark in marks.values() for value in mark["y"]) or [0.0]
        ticks = round_ticks(values[int(len(values) * SHARE_BELOW_AXIS)], values[-1])

        words, is_compared = "per episode", "before" in marks
        if len(returns) > MOST_DOTS:
            trends = {name: _trend(mark) for name, mark in marks.items()}
            marks = trends | {"each": marks["return"]}
            words = "smoothed" if is_compared else "per episode, smoothed"
        elif "return" in marks:
            marks["dots"] = marks["return"]
        parts = [[words, ""], *([[f"━ {self.before.name}", "muted"]] if is_compared else [])]
        return marks | {"caption": {"parts": parts}}, Axis.through(*ticks)


def _trend(points: Json) -> Json:
    """Each point averaged with those just before it, since single returns jump about."""
    sums, ends = np.cumsum([0.0, *points["y"]]), np.arange(1, len(points["y"]) + 1)
    # The window grows gradually, so that the first, very poor episodes soon drop out of it.
    starts = np.maximum(ends - TREND, ends // 2)
    return {"x": points["x"], "y": ((sums[ends] - sums[starts]) / (ends - starts)).tolist()}


def _means(returns: Floats, gap: int) -> Json:
    """The mean of each `gap` episodes, placed at the last of them."""
    ends, means = group_means(returns, gap)
    return {"x": ends.tolist(), "y": means.tolist()}


class ProgressChart(EpisodeChart):
    """Optimal arrows on the left scale, and the error on the right."""

    panel = "progress"
    right_margin = 44
    _arrows: tuple[Solution, bytes] | None = None
    _share = ""

    def restart(self, measures: Mapping[int, Closeness | None]) -> None:
        self._drawn_for, self.measures = None, measures

    def figure(self) -> Json:
        palette = self.palette
        arrows = lines("arrows", palette.positive, 2.5, hoverinfo=None)
        arrows["hovertemplate"] = "%{y:.0%} optimal arrows<extra></extra>"
        error = lines("error", palette.negative, 2.5, dash="5px,3px", hoverinfo=None)
        error["hovertemplate"] = "largest error %{customdata:.4~g}<extra></extra>"
        beside: Json = {"textposition": "middle right", "cliponaxis": False}
        ticks = texts("right ticks", SMALLEST_FONT, palette.reward, **beside)
        return self.framed([arrows, error | {"customdata": []}, ticks])

    def curves(self, run: Run) -> tuple[dict[str, Json], Axis]:
        episodes = list(range(0, run.finished_episodes + 1, spacing(run.finished_episodes)))
        measures = [self.measures[episode] for episode in episodes]
        errors = [m and m.error for m in measures]
        top = round_up(max(filter(None, errors), default=0), FINE_STEPS) or 1.0
        marks: dict[str, Json] = {
            "arrows": {"x": episodes, "y": [m and m.optimal_arrows for m in measures]},
            "error": {"x": episodes, "y": [e and e / top for e in errors], "customdata": errors},
        }
        right = {value / top: words for value, words in Axis.through(0, top / 2, top).ticks.items()}
        return marks, Axis((-0.04, 1.04), {0: "0%", 0.5: "50%", 1: "100%"}, right)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        super().paint_step(canvas, moment)
        caption: Json = {"parts": [["none to compare with", ""]], "notice": moment.unbounded}
        if solution := moment.solution:
            error, arrows = float(solution.error(moment.q)), self._arrows_caption(solution, moment)
            decimals = 2 if error < 10 else 1
            gap = f"╍ error {fixed(error, decimals) if error < 100 else plain(round(error, 0))}"
            caption = {"parts": [[arrows, "positive"], [gap, "reward"]]}
            if not (run := moment.run).algorithm.tabular:
                caption["notice"] = network_trouble(run.world, run.settings, moment.q)
        canvas.draw(self.panel, "step", {"caption": caption})

    def _arrows_caption(self, solution: Solution, moment: Moment) -> str:
        """The share is worked out again only when an arrow has turned, which is rare."""
        arrows = solution, greedy_actions(moment.q).tobytes()
        if arrows != self._arrows:
            self._arrows, self._share = arrows, percent(solution.optimal_arrows(moment.q))
        return f"━ {self._share} optimal arrows"
