"""What the three small charts share: their axes, and the marks left by changes of settings."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

from qviz.figures.boards.geometry import SMALLEST_FONT, text_width
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, describe_settings, plain
from qviz.figures.traces import FONT, figure, lines, texts
from qviz.run import Change

Span = tuple[float, float]
MARGIN = {"l": 44, "r": 16, "t": 8, "b": 22}


@lru_cache(maxsize=256)
def axis_marks(axis: str, span: Span, ticks: tuple[float, ...], pad: float = 0.04) -> Json:
    """A layout mark that gives an axis its range and ticks. It is shared, so leave it as it is."""
    low, high = span
    room = (high - low) * pad
    values = sorted(set(ticks))
    words = [plain(v) if v == 0 or 0.01 <= abs(v) < 1000 else _short(v) for v in values]
    return {
        f"{axis}.range": [low - room, high + room],
        f"{axis}.tickvals": values,
        f"{axis}.ticktext": words,
    }


def _short(value: float) -> str:
    if abs(value) < 1:
        return plain(value).replace("0.", ".")
    return f"{plain(value / 1000)}k" if abs(value) < 1e6 else brief(value, 4)


class Chart(ABC):
    panel: str

    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.width, self.height, self.palette = width, height, palette

    @abstractmethod
    def figure(self) -> Json:
        """The empty figure."""

    @abstractmethod
    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        """Bring it up to the step just taken."""

    def axis(self, **options: Any) -> Json:
        palette = self.palette
        return {
            "type": "linear",
            "fixedrange": True,
            "tickfont": {"size": SMALLEST_FONT, "color": palette.muted},
            "tickangle": 0,
            "gridcolor": palette.rule,
            "zerolinecolor": palette.muted,
            **options,
        }

    def framed(self, traces: list[Json], **layout: Any) -> Json:
        palette = self.palette
        changes = [
            lines("changes", palette.muted, 1.5, dash="3px,3px"),
            texts(
                "change labels", SMALLEST_FONT, palette.text,
                textfont={"shadow": f"0 0 3px {palette.background}, 0 0 3px {palette.background}"},
            ),
        ]  # fmt: skip
        usual = {
            "margin": MARGIN,
            "xaxis": self.axis(showgrid=False, zeroline=False),
            "yaxis": self.axis(),
            "hovermode": "x",
            "hoverlabel": {"font": {"size": SMALLEST_FONT, "family": FONT}},
        }
        return figure([*traces, *changes], self.width, self.height, **usual | layout)

    def change_marks(
        self, changes: list[tuple[float, Change]], x: Span, y: Span
    ) -> dict[str, Json]:
        """A line at each change. Where labels would collide, only the later one is kept."""
        if not changes:
            return {}
        per_pixel = (x[1] - x[0]) / max(self.width - MARGIN["l"] - MARGIN["r"] - 30, 1)
        labels: Json = {"x": [], "y": [], "text": []}
        free_until = x[1]
        for at, change in reversed(changes):
            text = describe_settings(change.settings)
            width = (text_width(len(text), SMALLEST_FONT) * 0.9 + 6) * per_pixel
            left = at if at + width <= free_until else at - width
            if left >= x[0] and left + width <= free_until:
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
