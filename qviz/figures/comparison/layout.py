"""The axes and fonts that the Compare page's charts share."""

from typing import Any

import numpy as np

from qviz.experiment.statistics import mean_and_margin
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.labels import Style
from qviz.figures.traces import FONT, areas, lines
from qviz.rl.mdp import Floats

TYPE_SIZE = 15


def axis(title: str, palette: Palette, **options: Any) -> Json:
    look = {"gridcolor": palette.rule, "zeroline": False, "automargin": True}
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": TYPE_SIZE + 1}},
        **look,
        **options,
    }


def banded(title: str, seeds: int) -> str:
    """An axis title that also says what the bands are."""
    return f"{title} (95% bands, {seeds:,} seeds)" if seeds > 1 else title


def chart(traces: list[Json], palette: Palette, **layout: Any) -> Json:
    usual = {
        "template": "none",
        "font": {"family": FONT, "size": TYPE_SIZE, "color": palette.text},
        "paper_bgcolor": palette.background,
        "plot_bgcolor": palette.background,
        "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": palette.background, "namelength": -1},
    }
    return {"data": traces, "layout": usual | layout}


def line_with_band(name: str, x: list[float], values: Floats, look: Style) -> list[Json]:
    """The mean over seeds, which are the rows of `values`, inside its 95% band."""
    mean, margin = mean_and_margin(values)
    outline = np.concatenate([mean + margin, (mean - margin)[::-1]]).tolist()
    band = areas(name, look.colour, x=x + x[::-1], y=outline, opacity=0.2, showlegend=False)
    line = lines(name, look.colour, 3, look.dash, x=x, y=mean.tolist(), hoverinfo=None)
    line |= {"customdata": margin.tolist(), "hovertemplate": "%{y:.4~g} ± %{customdata:.2~r}"}
    if len(x) <= 20:
        line |= {"mode": "lines+markers", "marker": {"size": 8}}
    return [trace | {"legendgroup": name} for trace in (band, line)]
