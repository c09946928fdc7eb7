"""Mounts one of qviz's JavaScript modules in a page."""

from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from qviz.ui.server.paths import asset_path

# Modules in ui/js.
LAB, EDITOR, STORE, ADDRESS_BAR, PRESSES = "lab", "editor", "store", "address_bar", "presses"

# Streamlit resends a component's code with every rerun, so this stub only imports the module.
_LOADER = """
export default async function (component) {
  const { render } = await import(location.origin + component.data.module);
  return render(component);
}
"""


@cache
def _component() -> ComponentRenderer:
    # Plotly puts its styles in the page's head, where a shadow root could not see them.
    return st.components.v2.component("qviz", js=_LOADER, isolate_styles=False)


def mount(module: str, data: dict[str, Any]) -> None:
    data = {"module": f"{asset_path()}/js/{module}.js", **data}
    _component()(key=module, data=data, on_message_change=lambda: None)


def mount_unseen(module: str, data: dict[str, Any]) -> None:
    with st.container(key=f"takes-no-room-{module}"):
        mount(module, data)


def message_from(module: str) -> object:
    """The last message that a JavaScript module sent, if any. Reading it does not clear it."""
    return st.session_state.get(module, {}).get("message")
