"""Widgets that show a value which other things change too, and report only what the user enters.

A browser that is a moment behind sends the value from before, and Streamlit takes that for a
change. So a widget is replaced when its value changes, and its callback ignores the
value that it already had.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from qviz.ui.visitor import per_session


@dataclass
class Field:
    holds: Any
    key: str = field(default_factory=lambda: uuid4().hex)


def bind_widget(name: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """The key and callback for a widget that shows `value`, and calls `change` with an entry."""
    fields: dict[str, Field] = per_session("fields", dict)
    widget = fields.get(name)
    if not widget or widget.holds != value or widget.key not in st.session_state:
        widget = fields[name] = Field(value)

    def changed() -> None:
        if (entered := st.session_state[widget.key]) != widget.holds:
            widget.holds = entered
            change(entered)

    return {"key": widget.key, "on_change": changed}
