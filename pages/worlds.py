"""Worlds: a gallery, and an editor that solves a world as it is painted."""

import streamlit as st

from qviz.ui.editor import board, files, tools
from qviz.ui.editor.state import editor_state
from qviz.worlds import MapWorld

editor = editor_state()
with st.sidebar:
    board.listen(editor, tools.brush(editor))
    tools.numbers(editor)

files.gallery(editor)
files.toolbar(editor)
left, right = st.columns([2, 1] if isinstance(editor.draft.world, MapWorld) else [1, 1])
with left:
    board.show(editor)
with right:
    with st.container():  # It holds the place, so that the text below is never made afresh.
        files.problems(editor)
    files.text(editor)
