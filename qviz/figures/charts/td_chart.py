"""The TD errors of the last few steps."""

from itertools import takewhile
from math import isnan

from qviz.figures.canvas import Canvas, Json, Marks
from qviz.figures.charts.chart import Axis, Chart, axis_marks
from qviz.figures.colours import Palette, ValueScale
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.numbers import round_up
from qviz.figures.traces import areas, lines
from qviz.run import Change, Step

AGO = list(range(1 - RECENT_STEPS, 1))
LAST_OWNER = 10**9
STEPS_AGO = Axis((AGO[0] - 0.5, 0.5), {-50: "50 ago", -25: "25 ago", 0: "now"})


class TDChart(Chart):
    """The bars slide under an axis of "steps ago"."""

    panel = "td"

    def __init__(self, width: int, height: int, palette: Palette, scale: ValueScale) -> None:
        super().__init__(width, height, palette)
        self.scale = scale
        self._sizes: dict[int, float] = {}  # Each bar's absolute height, by step number.
        self._latest: Step | None = None
        self._frame: tuple[float, list[tuple[float, Change]]] | None = None

    def figure(self) -> Json:
        palette = self.palette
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

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self._paint_bars(canvas, moment)
        # The axis has a minimum range, or rounding errors would look large.
        reach, now = round_up(max(*self._sizes.values(), self.scale.limit / 100)), moment.run.steps
        changes = [(c.step - now + 0.5, c) for c in moment.changes if c.step > now - RECENT_STEPS]
        if self._frame == (reach, changes):
            return
        self._frame = reach, changes
        marks = axis_marks(STEPS_AGO, Axis.through(-reach, 0, reach))
        marks["gaps"] = {"y": [-reach, reach, None] * RECENT_STEPS}
        marks |= self.change_marks(changes, STEPS_AGO.span, (-reach, reach))
        canvas.draw(self.panel, "step", marks)

    def _paint_bars(self, canvas: Canvas, moment: Moment) -> None:
        """Each bar is a separate mark, so a frame sends only the bars added and removed."""
        unseen = list(takewhile(lambda step: step is not self._latest, reversed(moment.recent)))
        errors, first = {}, moment.run.steps + AGO[0]
        if len(unseen) == len(moment.recent):
            errors = dict.fromkeys(range(first, first + RECENT_STEPS), 0.0)
            gone, self._latest = self._sizes.keys() - errors.keys(), None
            for end in (0, LAST_OWNER):
                canvas.draw(self.panel, end, _bar(0.0))
        else:
            gone = set(range(first - len(unseen), first))
        # Monte Carlo has no error until an episode ends.
        errors |= {step.number: 0.0 if isnan(step.td_error) else step.td_error for step in unseen}
        for number in gone:
            del self._sizes[number]
            canvas.draw(self.panel, number + RECENT_STEPS, {})
        for number, error in errors.items():
            self._sizes[number] = abs(error)
            canvas.draw(self.panel, number + RECENT_STEPS, _bar(error))
        self._latest = unseen[0] if unseen else self._latest


def _bar(error: float) -> Marks:
    bar, flat = {"y": (error,)}, {"y": (0.0,)}
    return {"rises": bar, "falls": flat} if error > 0 else {"rises": flat, "falls": bar}
