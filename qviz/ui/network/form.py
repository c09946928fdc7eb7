"""The sidebar, where the world and the network's settings are chosen."""

from typing import Any

import streamlit as st

from qviz.settings import SETTINGS
from qviz.ui.network.spec import CHOSEN, SIZE, USUAL_SIZES, NetworkSpec, read_network_spec
from qviz.ui.widgets import setting_widget

ROOM, MAZE = "Open room", "Maze"


def _field(name: str) -> dict[str, Any]:
    return {"key": f"network {name}", "persist_state": "session"}


def _value(name: str, usual: Any) -> Any:
    return st.session_state.setdefault(_field(name)["key"], usual)


def follow_link(query: str) -> None:
    spec = read_network_spec(query)
    place = MAZE if spec.maze else ROOM
    fields = {"place": place, f"size {place}": spec.size}
    fields |= {name: getattr(spec, name) for name in CHOSEN}
    st.session_state.update({_field(name)["key"]: value for name, value in fields.items()})


def choose_spec() -> NetworkSpec:
    place = st.segmented_control(
        "Place", (ROOM, MAZE), default=_value("place", ROOM), required=True, **_field("place")
    )
    maze, name = place == MAZE, f"size {place}"
    span = int(SIZE.low), int(SIZE.high)
    size = st.slider("Cells to a side", *span, _value(name, USUAL_SIZES[maze]), 2, **_field(name))
    for name in CHOSEN:
        setting_widget(SETTINGS[name], _value(name, getattr(NetworkSpec(), name)), **_field(name))
    return NetworkSpec(size, maze, **{name: int(_value(name, None)) for name in CHOSEN})
