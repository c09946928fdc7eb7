"""Mounts the player in the page, and carries its requests to the Lab and the answers back."""

from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.ui.server import asset_path

KEY = "player"

# Streamlit sends a component's code with every rerun, so this only points to the real thing.
_LOADER = """
export default async function (component) {
  const player = await import(`${location.origin}${component.data.assets}/player/main.js`);
  return player.render(component);
}
"""


@cache
def _component() -> ComponentRenderer:
    # Plotly puts its styles in the page's head, where a shadow root could not see them.
    return st.components.v2.component("qviz_player", js=_LOADER, isolate_styles=False)


def listen(lab: Lab) -> None:
    if sent := st.session_state.get(KEY, {}).get("request"):
        lab.hear(Request.read(sent))


def show(lab: Lab, ask_again: bool) -> None:
    """`ask_again` has the player send one more request, though it needs nothing."""
    data = {
        "assets": asset_path(),
        "speed": lab.link.speed,
        "episodes": lab.link.episodes,
        "answer": lab.answer,
        "waiting": lab.waiting,
        "askAgain": ask_again,
    }
    _component()(key=KEY, data=data, on_request_change=lambda: None)
