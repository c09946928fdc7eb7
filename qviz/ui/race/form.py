"""The sidebar, where a race's world and settings are chosen."""

from typing import Any

import streamlit as st

from qviz.experiment.race import RaceSpec
from qviz.settings import SETTINGS
from qviz.ui.page import show_note
from qviz.ui.race.link import CHOSEN, SIZE, USUAL, read_race_spec, usual_size
from qviz.ui.widgets import setting_widget

ROOM, MAZE = "Open room", "Maze"
KEY = (
    "Solid blue is optimal, and hollow orange is wrong. A cell with none counts as a guess. "
    "Tinted cells have been visited."
)


def _field(name: str) -> dict[str, Any]:
    return {"key": f"race {name}", "persist_state": "session"}


def _value(name: str, usual: Any) -> Any:
    return st.session_state.setdefault(_field(name)["key"], usual)


def follow_link(query: str) -> None:
    spec = read_race_spec(query)
    place = MAZE if spec.maze else ROOM
    fields = {"place": place, f"size {place}": spec.size}
    fields |= {name: getattr(spec, name) for name in CHOSEN}
    st.session_state.update({_field(name)["key"]: value for name, value in fields.items()})


def choose_race_spec() -> RaceSpec:
    place = st.segmented_control(
        "Place", (ROOM, MAZE), default=_value("place", ROOM), required=True, **_field("place")
    )
    maze, name = place == MAZE, f"size {place}"
    span = int(SIZE.low), int(SIZE.high)
    size = st.slider("Cells to a side", *span, _value(name, usual_size(maze)), 2, **_field(name))
    for name in CHOSEN:
        setting_widget(SETTINGS[name], _value(name, getattr(USUAL, name)), **_field(name))
    show_note("Arrows", KEY)
    return RaceSpec(size, maze, **{name: int(_value(name, None)) for name in CHOSEN})
