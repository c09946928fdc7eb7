"""Mounts one of qviz's JavaScript modules in a page."""

from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from qviz.ui.server.paths import asset_path

# Modules in ui/js.
LAB, LESSONS, EDITOR, ADDRESS_BAR, PRESSES = "lab", "lessons", "editor", "address_bar", "presses"
FIGURE, DRAGS = "figure", "drags"

# Streamlit resends a component's code with every rerun, so this stub only imports the module.
# It does so once, since Safari lets a second import through before the module has finished loading.
_LOADER = """
export default async function (component) {
  const [data] = component.data;
  const url = location.origin + data.module;
  const { render } = await ((globalThis.qvizModules ??= {})[url] ??= import(url));
  return render({ ...component, data });
}
"""


@cache
def _component() -> ComponentRenderer:
    # Plotly puts its styles in the page's head, where a shadow root could not see them.
    return st.components.v2.component("qviz", js=_LOADER, isolate_styles=False)


def mount(module: str, data: dict[str, Any], key: str = "") -> None:
    """Its messages are read under `key`, or else under the module's name."""
    data = {"module": f"{asset_path()}/js/{module}.js", **data}
    # In a list, since Streamlit would import pandas to search a dict for tables, and that is slow.
    _component()(key=key or module, data=[data], on_message_change=lambda: None)


def mount_unseen(module: str, data: dict[str, Any]) -> None:
    with st.container(key=f"takes-no-room-{module}"):
        mount(module, data)


def message_from(module: str) -> object:
    """The last message that a JavaScript module sent, if any. Reading it does not clear it."""
    return st.session_state.get(module, {}).get("message")
