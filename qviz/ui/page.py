"""What every page has in common."""

from html import escape
from pathlib import Path

import streamlit as st

from qviz.figures.canvas import Json
from qviz.figures.colours import DARK, LIGHT, Palette

NO_TOOLS = {"displayModeBar": False}
_FOLDER = Path(__file__).parent
_ICON = (_FOLDER / "icon.svg").read_text("utf-8")
_SHEETS = [*sorted(_FOLDER.glob("*.css")), _FOLDER.parent / "player" / "styles" / "scores.css"]
_STYLE = f"<style>{''.join(sheet.read_text('utf-8') for sheet in _SHEETS)}</style>"


def set_up_page() -> None:
    st.set_page_config(page_title="qviz", page_icon=_ICON, layout="wide", initial_sidebar_state=256)
    st.html(_STYLE)


def show_note(title: str, text: str) -> None:
    """Small print that may come from a user, so it must not be read as Markdown."""
    st.html(f'<p class="qviz-note"><b>{escape(title)}.</b> {escape(text)}</p>')


def show_text(text: str) -> None:
    """A paragraph that may come from a user, so it must not be read as Markdown."""
    st.html(f'<p class="qviz-text">{escape(text)}</p>')


def show_problem(heading: str, text: str) -> None:
    """The text may quote a user, so it must not be read as Markdown."""
    st.html(f'<p class="qviz-problem" role="alert"><b>{escape(heading)}</b> {escape(text)}</p>')


def page_palette() -> Palette:
    return DARK if st.context.theme.type == "dark" else LIGHT


def show_scalable(figure: Json, key: str, spare: int) -> None:
    """A board, as wide as its column allows while `spare` pixels of the window stay free."""
    width, height = figure["layout"].pop("width"), figure["layout"].pop("height")
    st.html(
        f"<style>.stApp [data-testid=stLayoutWrapper]:has(> .st-key-{key}) {{ flex: none; "
        "height: auto; aspect-ratio: "
        f"{width} / {height}; max-height: max(220px, 100dvh - {spare}px) }} "
        f".stApp .st-key-{key} {{ overflow: hidden }}</style>"
    )
    with st.container(key=key, height=height, border=False):
        st.plotly_chart(figure, theme=None, config=NO_TOOLS, height="stretch", key=f"{key} figure")
