"""What every page has in common."""

from html import escape
from pathlib import Path

import streamlit as st

_FOLDER = Path(__file__).parent
_ICON = (_FOLDER / "icon.svg").read_text("utf-8")
_STYLE = f"<style>{(_FOLDER / 'page.css').read_text('utf-8')}</style>"


def dress_page() -> None:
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
