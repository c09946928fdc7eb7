"""What every page has in common."""

from html import escape
from pathlib import Path

import orjson
import streamlit as st

from qviz.figures.canvas import Json
from qviz.figures.colours import DARK, LIGHT, Palette
from qviz.ui.components import FIGURE, mount
from qviz.ui.widgets import world_menu_style

_FOLDER = Path(__file__).parent
_ICON = (_FOLDER / "icon.svg").read_text("utf-8")
_SHEETS = [*sorted(_FOLDER.glob("*.css")), _FOLDER.parent / "player" / "styles" / "scores.css"]
_CSS = "".join(sheet.read_text("utf-8") for sheet in _SHEETS) + world_menu_style()


def set_up_page() -> None:
    st.set_page_config(page_title="qviz", page_icon=_ICON, layout="wide", initial_sidebar_state=256)
    st.html(f"<style>{_CSS}</style>")


def show_note(title: str, text: str) -> None:
    """Small print that may come from a user, so it must not be read as Markdown."""
    heading = f"<b>{escape(title)}.</b> " if title else ""
    st.html(f'<p class="qviz-note">{heading}{escape(text)}</p>')


def show_text(text: str) -> None:
    """A paragraph that may come from a user, so it must not be read as Markdown."""
    st.html(f'<p class="qviz-text">{escape(text)}</p>')


def show_problem(heading: str, text: str) -> None:
    """The text may quote a user, so it must not be read as Markdown."""
    st.html(f'<p class="qviz-problem" role="alert"><b>{escape(heading)}</b> {escape(text)}</p>')


def page_palette() -> Palette:
    return DARK if st.context.theme.type == "dark" else LIGHT


def show_figure(figure: Json, key: str, tools: Json | None = None) -> None:
    """A figure that fills the box `.st-key-{key} .qviz-figure`, and is redrawn in place.

    st.plotly_chart would blank it at every change, and fetch a second copy of Plotly.
    """
    text = orjson.dumps(figure, list, orjson.OPT_SERIALIZE_NUMPY).decode()  # NaN becomes null.
    with st.container(key=key):
        mount(FIGURE, {"figure": text, "tools": tools}, f"{key} figure")


def show_scalable(figure: Json, key: str, spare: int) -> None:
    """A board, as wide as its column allows while `spare` pixels of the window stay free."""
    tallest = f"max-height: max(220px, 100dvh - {spare}px)"
    st.html(f"<style>.st-key-{key} .qviz-figure {{ {tallest} }}</style>")
    show_figure(figure, key)
