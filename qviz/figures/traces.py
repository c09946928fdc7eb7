"""The few kinds of Plotly trace that everything is drawn with.

They are plain dicts, because graph objects validate every value and cost milliseconds each.
All are scatter traces, the kind that Plotly can redraw without touching its neighbours.
"""

from html import escape
from typing import Any

from qviz.figures.canvas import Json

FONT = '"Source Sans", "Source Sans Pro", "Segoe UI", Helvetica, Arial, sans-serif'
CLEAR = "rgba(0,0,0,0)"


def _scatter(name: str, mode: str, **attributes: Any) -> Json:
    # A trace with no points at all counts as hidden, and then cannot be redrawn alone.
    empty = {"x": [None], "y": [None], "hoverinfo": "skip"}
    return {"type": "scatter", "name": name, "mode": mode, **empty, **attributes}


def areas(name: str, colour: str, **attributes: Any) -> Json:
    return _scatter(name, "none", fill="toself", fillcolor=colour) | attributes


def lines(name: str, colour: str, width: float, dash: str = "solid", **attributes: Any) -> Json:
    line = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return _scatter(name, "lines", line=line) | attributes


def markers(name: str, marker: Json, **attributes: Any) -> Json:
    return _scatter(name, "markers", marker=marker, **attributes)


def texts(name: str, size: int, colour: str | list[str], **attributes: Any) -> Json:
    font = {"size": size, "color": colour} | attributes.pop("textfont", {})
    return _scatter(name, "text", text=[""], textfont=font) | attributes


def as_typed(text: str) -> str:
    """A user's text, which Plotly would otherwise read as markup or as a formula."""
    return escape(text, quote=False).replace("$", "&#36;")


def figure(traces: list[Json], width: int, height: int, **layout: Any) -> Json:
    """A see-through figure of an exact size, with nothing round it."""
    return {
        "data": traces,
        "layout": {
            "width": width,
            "height": height,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "font": {"family": FONT},
            "showlegend": False,
            "dragmode": False,
            **layout,
        },
    }


def pixel_axes(width: int, height: int) -> Json:
    """Axes on which one unit is one pixel, counted from the top left."""
    hidden = {"visible": False, "fixedrange": True}
    return {"xaxis": {**hidden, "range": [0, width]}, "yaxis": {**hidden, "range": [height, 0]}}


def scalable(traces: list[Json], width: int, height: int, **layout: Any) -> Json:
    """A board that may be drawn at another size, but always in proportion."""
    axes = {
        name: axis | {"constrain": "domain"} for name, axis in pixel_axes(width, height).items()
    }
    axes["yaxis"]["scaleanchor"] = "x"
    return figure(traces, width, height, template="none", **axes, **layout)
