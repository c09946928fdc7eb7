"""The TD errors of the last few steps: bars for one learner, or a line for each of two."""

from collections.abc import Sequence
from itertools import takewhile
from math import isnan

from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.figures.canvas import Canvas, Json, Marks
from qviz.figures.charts.chart import DASHES, Axis, Chart, axis_marks
from qviz.figures.colours import Palette
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.numbers import round_up
from qviz.figures.traces import areas, lines
from qviz.run import Change, Step

AGO = list(range(1 - RECENT_STEPS, 1))
OWNERS_EACH = 2 * STEP_LIMIT  # Each learner's marks have their own run of numbers as owners.
STEPS_AGO = Axis((AGO[0] - 0.5, 0.5), {-50: "50 steps ago", -25: "25", 0: "now"})


class TDChart(Chart):
    """The errors slide under an axis of "steps ago"."""

    panel = "td"

    def __init__(self, width: int, height: int, palette: Palette, learners: int) -> None:
        super().__init__(width, height, palette, learners)
        self.smallest_reach = 0.0  # Of the axis, or rounding errors would look large.
        self._sizes: list[dict[int, float]] = [{} for _ in range(learners)]  # By step number.
        self._latest: list[Step | None] = [None] * learners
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
        reach = round_up(max(self.smallest_reach, *(max(sizes.values()) for sizes in self._sizes)))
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
        sizes, latest = self._sizes[learner], self._latest[learner]
        unseen = list(takewhile(lambda step: step is not latest, reversed(moment.recent)))
        errors, first = {}, moment.run.steps + AGO[0]
        if len(unseen) == len(moment.recent):
            errors = dict.fromkeys(range(first, first + RECENT_STEPS), 0.0)
            gone, latest = sizes.keys() - errors.keys(), None
            for end in (0, OWNERS_EACH) if self.learners == 1 else ():
                canvas.draw(self.panel, end, self._mark(learner, 0.0))
        else:
            gone = set(range(first - len(unseen), first))
        # Monte Carlo has no error until an episode ends.
        errors |= {step.number: 0.0 if isnan(step.td_error) else step.td_error for step in unseen}
        owner_of_step_0 = learner * OWNERS_EACH + RECENT_STEPS
        for number in gone:
            del sizes[number]
            canvas.draw(self.panel, owner_of_step_0 + number, {})
        for number, error in errors.items():
            sizes[number] = abs(error)
            canvas.draw(self.panel, owner_of_step_0 + number, self._mark(learner, error))
        self._latest[learner] = unseen[0] if unseen else latest

    def _mark(self, learner: int, error: float) -> Marks:
        bar, flat = {"y": (error,)}, {"y": (0.0,)}
        if self.learners > 1:
            return {f"errors {learner}": bar}
        return {"rises": bar, "falls": flat} if error > 0 else {"rises": flat, "falls": bar}
