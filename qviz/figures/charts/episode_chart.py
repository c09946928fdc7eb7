"""The chart that grows by the episode. It shows one of four measures, for each learner."""

from abc import abstractmethod
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from qviz.figures.canvas import Canvas, Json
from qviz.figures.charts.bound import error_bound, has_bound
from qviz.figures.charts.chart import DASHES, Axis, Chart, axis_marks
from qviz.figures.colours import Palette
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
from qviz.figures.progress import MeasuredRun, epsilon_allowed_for, heading_for, spacing
from qviz.figures.traces import lines, markers
from qviz.figures.words.health import network_trouble
from qviz.rl.mdp import Floats
from qviz.run import Change, Run
from qviz.run.episodes import logged

FEWEST_SHOWN = 10
MOST_DOTS = 30
TREND = 10  # How many points a smoothed curve averages.
PIECE = 16  # Points of a curve that are sent together.
SHARE_OFF_AXIS = 0.05  # The first episodes can be so poor that they would flatten all the others.
SAMPLES = ("━", "╍")  # Of each learner's line.


class GreyCurve(NamedTuple):
    """An earlier run, to compare with."""

    episode_log: Floats
    name: str


class EpisodeChart(Chart):
    """It is redrawn only when an episode ends or a setting changes."""

    panel = "chart"
    _drawn_for: object = None
    _pieces = 0

    def __init__(
        self, width: int, height: int, palette: Palette, learners: int, measure: str
    ) -> None:
        super().__init__(width, height, palette, learners)
        self.measure = measure

    def restart(self, measured: Sequence[MeasuredRun], before: GreyCurve | None) -> None:
        self._drawn_for, self.measured, self.before = None, measured, before

    @abstractmethod
    def curves(self, runs: Sequence[Run]) -> tuple[dict[str, Json], Axis]:
        """The marks for the episodes so far, and the y axis."""

    @abstractmethod
    def caption(self, moments: Sequence[Moment]) -> list[list[str]]:
        """Its parts, each some words and the class that colours them."""

    def figure(self) -> Json:
        palette, digits = self.palette, ".0%" if self.measure == "arrows" else ".4~g"
        hover: Json = {"hoverinfo": None}
        hover["hovertemplate"] = f"%{{x}}: %{{y:{digits}}}<extra></extra>"
        traces = [
            lines("each", palette.positive, 1, opacity=0.4, **hover),
            lines("before", palette.muted, 2, opacity=0.7, **hover),
            lines("bound", palette.negative, 2, "3px,3px", **hover),
        ]
        for n, colour in enumerate(palette.learners if self.learners > 1 else [palette.positive]):
            traces.append(lines(f"curve {n}", colour, 2.5, DASHES[n], **hover))
            traces.append(markers(f"dots {n}", {"size": 7, "color": colour}))
        return self.framed(traces)

    def paint_step(self, canvas: Canvas, moments: Sequence[Moment]) -> None:
        notices = (_notice(moment) for moment in moments)
        caption = {"parts": self.caption(moments), "notice": next(filter(None, notices), "")}
        canvas.draw(self.panel, "step", {"caption": caption})
        drawn_for = [(moment.run.finished_episodes, moment.changes) for moment in moments]
        if self._drawn_for == drawn_for:
            return
        self._drawn_for = drawn_for
        curves, y = self.curves([moment.run for moment in moments])
        reached = max(finished + bool(changes) for finished, changes in drawn_for)
        last = round_up(max(reached, FEWEST_SHOWN), FINE_STEPS)
        x = Axis.through(0, last // 2, last, pad=0.02)
        unit = "sweep" if all(moment.run.algorithm.plans for moment in moments) else "episode"
        x.ticks[last // 2] = f"{unit} {x.ticks[last // 2]}"
        placed = [(_episode_at(m.run, change), change) for m in moments for change in m.changes]
        self._paint_curves(canvas, curves)
        marks = axis_marks(x, y) | self.change_marks(placed, (0, last), y.span)
        canvas.draw(self.panel, "episodes", marks)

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


def _notice(moment: Moment) -> str:
    run = moment.run
    is_table = run.algorithm.tabular
    return moment.unbounded or (
        "" if is_table else network_trouble(run.world, run.settings, moment.q)
    )


def _episode_at(run: Run, change: Change) -> float:
    """The x position of a change: just before the first episode that it affected."""
    return int(np.searchsorted(run.episode_column("end_step"), change.step, side="right")) + 0.5


class LoggedChart(EpisodeChart):
    """Each episode's return, or its steps."""

    def curves(self, runs: Sequence[Run]) -> tuple[dict[str, Json], Axis]:
        most = max(run.finished_episodes for run in runs)
        logs = {f"curve {n}": run.episode_log for n, run in enumerate(runs)}
        logs |= {"before": self.before.episode_log[:most]} if self.before else {}
        marks = {
            name: _means(logged(log, self.measure), spacing(most))
            for name, log in logs.items()
            if len(log)
        }
        values = sorted(value for mark in marks.values() for value in mark["y"]) or [0.0]
        off = int(len(values) * SHARE_OFF_AXIS)
        low, high = (off, -1) if self.measure == "return" else (0, -1 - off)
        if most > MOST_DOTS:
            each = {"each": marks["curve 0"]} if len(runs) == 1 else {}
            marks = {name: _trend(mark) for name, mark in marks.items()} | each
        else:
            marks |= {name.replace("curve", "dots"): mark for name, mark in marks.items()}
        return marks, Axis.through(*round_ticks(values[low], values[high]))

    def caption(self, moments: Sequence[Moment]) -> list[list[str]]:
        most = max(moment.run.finished_episodes for moment in moments)
        parts = [["smoothed", ""]] if most > MOST_DOTS else []
        return [*parts, [f"━ {self.before.name}", "muted"]] if self.before and most else parts


def _trend(points: Json) -> Json:
    """Each point averaged with those just before it, since single episodes jump about."""
    sums, ends = np.cumsum([0.0, *points["y"]]), np.arange(1, len(points["y"]) + 1)
    # The window grows gradually, so that the first, very poor episodes soon drop out of it.
    starts = np.maximum(ends - TREND, ends // 2)
    return {"x": points["x"], "y": ((sums[ends] - sums[starts]) / (ends - starts)).tolist()}


def _means(values: Floats, gap: int) -> Json:
    """The mean of each `gap` episodes, placed at the last of them."""
    ends, means = group_means(values, gap)
    return {"x": ends.tolist(), "y": means.tolist()}


class ProgressChart(EpisodeChart):
    """The share of optimal arrows, or the largest error, against what a learner is heading for."""

    def restart(self, measured: Sequence[MeasuredRun], before: GreyCurve | None) -> None:
        super().restart(measured, before)
        for each in measured:
            each.start_measuring()

    def curves(self, runs: Sequence[Run]) -> tuple[dict[str, Json], Axis]:
        marks: dict[str, Json] = {}
        for n, (run, measured) in enumerate(zip(runs, self.measured, strict=True)):
            episodes = list(range(0, run.finished_episodes + 1, spacing(run.finished_episodes)))
            measures = (measured.measures[episode] for episode in episodes)
            marks[f"curve {n}"] = {
                "x": episodes,
                "y": [m and getattr(m, self.measure) for m in measures],
            }
            if self.measure == "error" and has_bound(run) and "bound" not in marks:
                bound = error_bound(run, episodes, marks[f"curve {n}"]["y"])
                marks["bound"] = {"x": episodes, "y": bound}
        if self.measure == "arrows":
            return marks, Axis((-0.04, 1.04), {0: "0%", 0.5: "50%", 1: "100%"})
        largest = max((y for mark in marks.values() for y in mark["y"] if y), default=0)
        top = round_up(largest, FINE_STEPS) or 1.0
        return marks, Axis.through(0, top / 2, top)

    def caption(self, moments: Sequence[Moment]) -> list[list[str]]:
        parts = [[f"{SAMPLES[n]} {self._now(m)}", f"learner-{n}"] for n, m in enumerate(moments)]
        if len(moments) == 1:
            parts = [[f"now {self._now(moments[0])}", ""]]
        bounded = next((moment.run for moment in moments if has_bound(moment.run)), None)
        if self.measure == "error" and bounded:
            is_one = bounded.settings.gamma == 1
            parts.append(["no bound at γ 1", ""] if is_one else ["┅ γᵏ bound", "bound"])
        return parts

    def _now(self, moment: Moment) -> str:
        run = moment.run
        if not (aim := heading_for(run)):
            return "none"
        epsilon = epsilon_allowed_for(run)
        if self.measure == "arrows":
            share = percent(aim.optimal_arrows(moment.arrows))
            return share + (f" at ε {plain(epsilon)}" if epsilon else "")
        error = float(aim.error(moment.q))
        size = fixed(error, 2 if error < 10 else 1) if error < 100 else plain(round(error, 0))
        exact = "the true values" if run.algorithm.evaluates else "Q*"
        return f"{size} from " + (f"the best Q at ε {plain(epsilon)}" if epsilon else exact)


# By the names in qviz/saved/options.py.
EPISODE_CHARTS: dict[str, type[LoggedChart | ProgressChart]] = {
    "return": LoggedChart,
    "steps": LoggedChart,
    "arrows": ProgressChart,
    "error": ProgressChart,
}


def charts_for(runs: Sequence[Run]) -> list[str]:
    """Those that suit these learners, with the usual one first."""
    plans, evaluates = (any(getattr(r.algorithm, n) for r in runs) for n in ("plans", "evaluates"))
    if not plans and not evaluates:
        return list(EPISODE_CHARTS)
    return ["error", *["arrows"] * (not evaluates), *["return", "steps"] * (not plans)]
