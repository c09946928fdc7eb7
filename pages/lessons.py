"""Lessons: a short course, each part beside the live board.

The browser fills the page's parts from qviz/lessons/panel.py. The controls are Streamlit's own.
"""

import streamlit as st

from qviz.ui import sidebar
from qviz.ui.components import LAB, LESSONS, mount
from qviz.ui.lab_view import page_view
from qviz.ui.server.paths import lessons_path


def show_part(part: str, key: str = "", **data: object) -> None:
    mount(LESSONS, {"part": part, "path": lessons_path(), **data}, key or f"lesson-{part}")


view = page_view("lessons")
view.read_report()
left, right = st.columns([3, 8])
with left:
    show_part("menu")
    with st.container(key="lesson-text", height=600, border=False):
        show_part("before")
        with st.container(key="lesson-controls"):
            sidebar.show_only(view)
        show_part("after")
with right:
    show_part("board", LAB, **view.for_player)
