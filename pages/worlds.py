"""Worlds: a gallery, and an editor that solves a world as it is painted."""

import streamlit as st

from qviz.ui.editor import board, files, tools
from qviz.ui.editor.desk import visitor_desk

desk = visitor_desk()
with st.sidebar:
    board.listen(desk, tools.brush())
    tools.numbers(desk)

files.gallery(desk)
files.toolbar(desk)
left, right = st.columns([2, 1])
with left:
    board.show(desk)
with right:
    with st.container():  # It holds the place, so that the text below is never made afresh.
        files.problems(desk)
    files.text(desk)
