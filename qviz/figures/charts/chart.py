"""What the small charts share: their axes, and the marks left by changes of settings.

Plotly takes as long to redraw an axis as to draw a whole frame, and these axes change often. So
their ticks are ordinary traces, and only their ranges are Plotly's.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from qviz.figures.boards.geometry import SMALLEST_FONT, text_width
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, describe_settings, plain
from qviz.figures.traces import FONT, figure, lines, texts
from qviz.run import Change

Span = tuple[float, float]
LEFT_MARGIN, RIGHT_MARGIN = 44, 16
DASHES = ("solid", "6px,3px")  # Of each learner's line, so that colour is not all that differs.


class Axis(NamedTuple):
    span: Span
    ticks: dict[float, str]

    @classmethod
    def through(cls, *ticks: float, pad: float = 0.04) -> "Axis":
        """From the lowest tick to the highest, and a little beyond."""
        room = (max(ticks) - min(ticks)) * pad
        words = {v: plain(v) if v == 0 or 0.01 <= abs(v) < 1000 else _short(v) for v in ticks}
        return cls((min(ticks) - room, max(ticks) + room), words)


def axis_marks(x: Axis, y: Axis) -> dict[str, Json]:
    def rules(heights: list[float]) -> Json:
        return {"x": [*x.span, None] * len(heights), "y": [h for h in heights for _ in range(3)]}

    def labels(xs: list[float], ys: list[float], ticks: dict[float, str]) -> Json:
        return {"x": xs, "y": ys, "text": [f" {words} " for words in ticks.values()]}

    return {
        "ranges": {"xaxis": x.span, "yaxis": y.span},
        "grid": rules([height for height in y.ticks if height]),
        "zero": rules([0]),
        "x ticks": labels(list(x.ticks), [y.span[0]] * len(x.ticks), x.ticks),
        "y ticks": labels([x.span[0]] * len(y.ticks), list(y.ticks), y.ticks),
    }


def _short(value: float) -> str:
    if abs(value) < 1:
        return plain(value).replace("0.", ".")
    return f"{plain(value / 1000)}k" if abs(value) < 1e6 else brief(value, 4)


class Chart(ABC):
    panel: str

    def __init__(self, width: int, height: int, palette: Palette, learners: int) -> None:
        self.width, self.height, self.palette, self.learners = width, height, palette, learners

    @abstractmethod
    def figure(self) -> Json:
        """The empty figure."""

    @abstractmethod
    def paint_step(self, canvas: Canvas, moments: Sequence[Moment]) -> None:
        """Bring it up to the step that each learner has just taken."""

    def framed(self, traces: list[Json], hovers: bool = True) -> Json:
        palette = self.palette
        changes = [
            lines("changes", palette.muted, 1.5, dash="3px,3px"),
            texts(
                "change labels", SMALLEST_FONT, palette.text,
                textfont={"shadow": f"0 0 3px {palette.background}, 0 0 3px {palette.background}"},
            ),
        ]  # fmt: skip
        ticks = [
            texts(name, SMALLEST_FONT, palette.muted, textposition=side, cliponaxis=False)
            for name, side in (("x ticks", "bottom center"), ("y ticks", "middle left"))
        ]
        grid, zero = lines("grid", palette.rule, 1), lines("zero", palette.muted, 1)
        bare = {"type": "linear", "visible": False, "fixedrange": True}
        return figure(
            [grid, *traces, zero, *ticks, *changes], self.width, self.height,
            margin={"l": LEFT_MARGIN, "r": RIGHT_MARGIN, "t": 8, "b": 22},
            xaxis=bare, yaxis=bare, hovermode=hovers and "closest", hoverdistance=-1,
            hoverlabel={"font": {"size": SMALLEST_FONT, "family": FONT}},
        )  # fmt: skip

    def change_marks(
        self, changes: list[tuple[float, Change]], x: Span, y: Span
    ) -> dict[str, Json]:
        """A line at each change. Of labels that would collide or repeat, the later is kept."""
        if not changes:
            return {}
        per_pixel = (x[1] - x[0]) / max(self.width - LEFT_MARGIN - RIGHT_MARGIN - 30, 1)
        labels: Json = {"x": [], "y": [], "text": []}
        free_until = x[1]
        for at, change in sorted(changes, key=lambda placed: -placed[0]):
            text = ", ".join(
                filter(None, ("new map" * bool(change.tiles), describe_settings(change.settings)))
            )
            width = (text_width(len(text), SMALLEST_FONT) * 0.9 + 6) * per_pixel
            left = at if at + width <= free_until else at - width
            if left >= x[0] and left + width <= free_until and [text] != labels["text"][-1:]:
                labels["x"].append(left + width / 2)
                labels["y"].append(y[1] - (y[1] - y[0]) * 0.08)
                labels["text"].append(text)
            free_until = min(free_until, left)
        uprights = {
            "x": [value for at, _ in changes for value in (at, at, None)],
            "y": [*y, None] * len(changes),
        }
        return (
            {"changes": uprights, "change labels": labels} if labels["x"] else {"changes": uprights}
        )
