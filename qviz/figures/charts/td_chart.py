"""The TD errors of the last few steps: bars for one learner, or a line for each of two."""

from collections.abc import Sequence
from math import isnan

from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.figures.canvas import Canvas, Json, Marks
from qviz.figures.charts.chart import DASHES, Axis, Chart, axis_marks
from qviz.figures.colours import Palette
from qviz.figures.moment import Moment
from qviz.figures.numbers import round_up
from qviz.figures.traces import areas, lines
from qviz.run import Change
from qviz.run.timeline import RECENT_STEPS

AGO = list(range(1 - RECENT_STEPS, 1))
OWNERS_EACH = 2 * STEP_LIMIT  # Each learner's marks have their own run of numbers as owners.
STEPS_AGO = Axis((AGO[0] - 0.5, 0.5), {-50: "50 steps ago", -25: "25", 0: "now"})


class TDChart(Chart):
    """The errors slide under an axis of "steps ago"."""

    panel = "td"

    def __init__(self, width: int, height: int, palette: Palette, learners: int) -> None:
        super().__init__(width, height, palette, learners)
        self.smallest_reach = 0.0  # Of the axis, or rounding errors would look large.
        self._errors: list[dict[int, float]] = [{} for _ in range(learners)]  # By their owners.
        self._frame: tuple[float, list[tuple[float, Change]]] | None = None

    def figure(self) -> Json:
        palette = self.palette
        if self.learners > 1:
            styles = enumerate(zip(palette.learners, DASHES, strict=True))
            traces = [lines(f"errors {n}", colour, 2, dash, x=AGO) for n, (colour, dash) in styles]
            return self.framed(traces, hovers=False)
        # Two stepped areas look like bars, at a fraction of the cost of a bar trace.
        bars: Json = {"x": [AGO[0] - 1, *AGO, 1], "fill": "tozeroy", "mode": "lines"}
        bars["line"] = {"shape": "hvh", "width": 0, "simplify": False}
        traces = [
            areas("rises", palette.positive, **bars),
            areas("falls", palette.negative, **bars),
        ]
        gaps = [value for ago in AGO for value in (ago + 0.5, ago + 0.5, None)]
        traces.append(lines("gaps", palette.background, 1, x=gaps))
        return self.framed(traces, hovers=False)

    def paint_step(self, canvas: Canvas, moments: Sequence[Moment]) -> None:
        changes = []
        for learner, moment in enumerate(moments):
            self._paint_errors(canvas, learner, moment)
            placed = ((change.step - moment.run.steps + 0.5, change) for change in moment.changes)
            changes += [(at, change) for at, change in placed if at > AGO[0]]
        largest = max(max(map(abs, errors.values())) for errors in self._errors)
        reach = round_up(max(self.smallest_reach, largest))
        if self._frame == (reach, changes):
            return
        self._frame = reach, changes
        marks = axis_marks(STEPS_AGO, Axis.through(-reach, 0, reach))
        if self.learners == 1:
            marks["gaps"] = {"y": [-reach, reach, None] * RECENT_STEPS}
        marks |= self.change_marks(changes, STEPS_AGO.span, (-reach, reach))
        canvas.draw(self.panel, "step", marks)

    def _paint_errors(self, canvas: Canvas, learner: int, moment: Moment) -> None:
        """Each error is a separate mark, so a frame sends only those added and removed."""
        logged = moment.recent("td_error")
        # Monte Carlo has no error until an episode ends.
        heights = [0.0] * (RECENT_STEPS - len(logged)) + [0.0 if isnan(e) else e for e in logged]
        errors = dict(enumerate(heights, learner * OWNERS_EACH + moment.run.steps + 1))
        before, self._errors[learner] = self._errors[learner], errors
        if not before and self.learners == 1:
            for end in (0, OWNERS_EACH):
                canvas.draw(self.panel, end, self._mark(learner, 0.0))
        for owner in before.keys() - errors.keys():
            canvas.draw(self.panel, owner, {})
        for owner, error in errors.items():
            if error != before.get(owner):
                canvas.draw(self.panel, owner, self._mark(learner, error))

    def _mark(self, learner: int, error: float) -> Marks:
        bar, flat = {"y": (error,)}, {"y": (0.0,)}
        if self.learners > 1:
            return {f"errors {learner}": bar}
        return {"rises": bar, "falls": flat} if error > 0 else {"rises": flat, "falls": bar}
