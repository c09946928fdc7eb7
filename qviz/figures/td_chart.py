"""The TD errors of the last few steps."""

from math import isnan

from qviz.figures.canvas import Canvas, Json
from qviz.figures.chart import Chart, axis_marks, rounded
from qviz.figures.colours import Palette, ValueScale
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.numbers import round_up
from qviz.figures.traces import areas, lines

AGO = list(range(1 - RECENT_STEPS, 1))
SPAN = (AGO[0] - 0.5, 0.5)


class TDChart(Chart):
    """The bars slide under an axis of "steps ago", because redrawing an axis is slow."""

    panel = "td"

    def __init__(self, width: int, height: int, palette: Palette, scale: ValueScale) -> None:
        super().__init__(width, height, palette)
        self.least_reach = round_up(scale.limit / 100)  # Keeps rounding dust from looking large.

    def figure(self) -> Json:
        palette = self.palette
        # Two stepped areas look like bars, at a fraction of the cost of a bar trace.
        bars: Json = {"x": [AGO[0] - 1, *AGO, 1], "fill": "tozeroy", "mode": "lines"}
        bars["line"] = {"shape": "hvh", "width": 0, "simplify": False}
        ticks = {"tickvals": [-50, -25, 0], "ticktext": ["50 ago", "25 ago", "now"]}
        traces = [
            areas("rises", palette.positive, **bars),
            areas("falls", palette.negative, **bars),
        ]
        gaps = [value for ago in AGO for value in (ago + 0.5, ago + 0.5, None)]
        traces.append(lines("gaps", palette.background, 1, x=gaps))
        traces.append(lines("zero", palette.muted, 1, x=SPAN, y=[0, 0]))
        yaxis = self.axis(showgrid=False, zeroline=False, ticks="outside", tickcolor=palette.rule)
        xaxis = self.axis(showgrid=False, zeroline=False, range=SPAN, **ticks)
        return self.framed(traces, xaxis=xaxis, yaxis=yaxis, hovermode=False)

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        errors = [0 if isnan(step.td_error) else rounded(step.td_error) for step in moment.recent]
        errors = [0] * (RECENT_STEPS - len(errors) + 1) + errors + [0]
        reach = max(round_up(max(map(abs, errors))), self.least_reach)
        now = moment.run.steps
        changes = [
            (change.step - now + 0.5, change)
            for change in moment.run.recipe.changes
            if change.settings and now - RECENT_STEPS < change.step <= now
        ]
        marks: dict[str, Json] = {
            "rises": {"y": [error if error > 0 else 0 for error in errors]},
            "falls": {"y": [error if error < 0 else 0 for error in errors]},
            "gaps": {"y": [-reach, reach, None] * RECENT_STEPS},
            "layout": axis_marks("yaxis", (-reach, reach), (-reach, 0, reach)),
        }
        canvas.draw(self.panel, "step", marks | self.change_marks(changes, SPAN, (-reach, reach)))
