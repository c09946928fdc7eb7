"""Keeps a newcomer waiting while the server is full, so that the others play on."""

from threading import Lock

import streamlit as st

from qviz.ui.page import show_problem
from qviz.ui.visitor import MOST_VISITORS, has_room, visitor

SECONDS_BETWEEN_TRIES = 3

_one_at_a_time = Lock()


def let_in() -> None:
    """Return if the visitor has a place. Otherwise say so, and stop the page."""
    with _one_at_a_time:
        if has_room(has_waited=False):
            visitor()
            return
    show_problem(
        "This server is full.",
        f"It has {MOST_VISITORS} visitors. This page will open by itself when one of them leaves.",
    )
    _try_again()
    st.stop()


@st.fragment(run_every=SECONDS_BETWEEN_TRIES)
def _try_again() -> None:
    if has_room(has_waited=True):
        st.rerun()
