"""The axes and fonts that the Compare page's charts share."""

from typing import Any

from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.traces import FONT

TYPE_SIZE = 15
# 0.0008 and 20,000, where Plotly would write 800µ and 20k. Only longer numbers get an exponent.
PLAIN_TICKS = {"exponentformat": "e", "minexponent": 8, "separatethousands": True}

# The camera in a chart's corner saves a picture; nothing else is needed there.
CHART_TOOLS = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "autoScale2d"]],
    "toImageButtonOptions": {"filename": "qviz", "scale": 3},
}


def axis(title: str, palette: Palette, **options: Any) -> Json:
    look = {"gridcolor": palette.rule, "zeroline": False, "automargin": True}
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": TYPE_SIZE + 1}},
        **look,
        **PLAIN_TICKS,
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


def nothing_to_draw(palette: Palette) -> Json:
    """Words in place of empty axes, whose ticks would mean nothing."""
    hidden = {"visible": False}
    words = {"text": "This measure has no values to draw.", "showarrow": False}
    middle = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    return chart([], palette, xaxis=hidden, yaxis=hidden, annotations=[words | middle])
