"""A chart of means over seeds, each inside its 95% band. Curves and sweeps are both drawn so."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.labels import Style
from qviz.figures.comparison.layout import axis, chart, nothing_to_draw
from qviz.figures.comparison.scale import Span, extent, unit_for, with_room_for_bands
from qviz.figures.numbers import plain
from qviz.figures.traces import areas, lines
from qviz.rl.mdp import Floats

LOG_RATIO = 10  # Steps that vary by this factor get a log scale, on which both ends can be read.
WIDEST_BAND = 1e303  # Plotly would drop a wider one.
MOST_MARKERS = 20


class Line(NamedTuple):
    name: str
    look: Style
    mean: Floats
    margin: Floats


def band_chart(
    drawn: Sequence[Line],
    levels: Mapping[str, float],
    measure: str,
    palette: Palette,
    *,
    x: Sequence[float],
    xaxis: Json,
    title: str,
    span: Span,
    settled_from: int = 0,
) -> Json:
    """The chart shows `span` and the levels.

    If a line leaves it at or after point `settled_from`, the legend says how far the line goes.
    """
    means, margins = np.array([(line.mean, line.margin) for line in drawn]).swapaxes(0, 1)
    if not np.isfinite(means).any():
        return nothing_to_draw(palette)
    is_log = measure == "steps" and means.max() >= LOG_RATIO * means.min()
    low, high = extent(np.array([*(extent(means) if is_log else span), *levels.values()]))
    unit = unit_for(means)
    means, margins = means / unit, np.minimum(margins / unit, WIDEST_BAND)
    lower, upper = means - margins, means + margins

    if is_log:
        lower = lower.clip(min=1)  # No episode is shorter.
        shown = with_room_for_bands((np.log10(low), np.log10(high)), *np.log10([lower, upper]))
        yaxis = axis(f"{title} (log scale)", palette, range=shown, **_log_ticks(high / low))
    else:
        shown = with_room_for_bands((low / unit, high / unit), lower, upper)
        title += f"<br>in units of {plain(unit)}" if unit > 1 else ""
        yaxis = axis(title, palette, range=shown)

    traces = []
    for line, y, under, over in zip(drawn, means, lower, upper, strict=True):
        name = line.name + (
            _how_far_off(line, y[settled_from:], shown) if shown and not is_log else ""
        )
        pair = _band(name, line, x, under, over), _line(name, line, x, y)
        traces += [trace | {"legendgroup": name} for trace in pair]
    for (name, level), dash in zip(levels.items(), cycle(("solid", "2px,3px", "6px,3px"))):
        ends = {"x": xaxis.get("range", [x[0], x[-1]]), "y": [level / unit] * 2}
        traces.append(lines(f"{name} {plain(level)}", palette.muted, 1.5, dash, **ends))
    return chart(traces, palette, xaxis=xaxis, yaxis=yaxis)


def _log_ticks(ratio: float) -> Json:
    """Plotly's own would label 20 and 200 both as "2"."""
    digits = (1, 2, 5) if ratio < 1000 else (1,)
    ticks = [digit * 10**power for power in range(8) for digit in digits]
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:,}" for tick in ticks]}


def _how_far_off(line: Line, y: Floats, shown: list[float]) -> str:
    low, high = extent(line.mean)
    if (y < shown[0]).any():
        return f" (down to {plain(low)})"
    return f" (up to {plain(high)})" if (y > shown[1]).any() else ""


def _band(name: str, line: Line, x: Sequence[float], lower: Floats, upper: Floats) -> Json:
    across, outline = np.concatenate([x, x[::-1]]), np.concatenate([upper, lower[::-1]])
    known = np.isfinite(outline)  # A gap would split the outline into two shapes.
    points = {"x": across[known].tolist(), "y": outline[known].tolist()}
    return areas(name, line.look.colour, opacity=0.2, showlegend=False, **points)


def _line(name: str, line: Line, x: Sequence[float], y: Floats) -> Json:
    trace = lines(name, line.look.colour, 3, line.look.dash, x=x, y=y.tolist(), hoverinfo=None)
    pairs = zip(line.mean, line.margin, strict=True)
    words = [plain(m) + (f" ± {plain(float(f'{e:.2g}'))}" if e else "") for m, e in pairs]
    trace |= {"text": words, "hovertemplate": "%{text}"}
    if len(x) <= MOST_MARKERS:
        trace |= {"mode": "lines+markers", "marker": {"size": 8}}
    return trace
