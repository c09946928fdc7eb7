"""Lessons: a short course, each part beside the live board."""

import streamlit as st

from qviz.ui import sidebar
from qviz.ui.lessons import board, text
from qviz.ui.lessons.state import lessons_state
from qviz.ui.page import show_problem

state = lessons_state()
page = st.container()
if progress := state.progress:
    lesson = state.lesson(progress)
    view = state.view(progress, lesson)
    view.read_report()

    left, right = page.columns([3, 8])
    with left:
        top = st.container()  # Filled last, so that it counts a lesson that has just been passed.
        with st.container(
            key=f"lesson-text-{list(state.library.lessons).index(lesson.key)}",
            height=600,
            border=False,
        ):
            for problem in state.library.problems:
                show_problem("Left out of the lessons:", problem)
            if state.link_problem:
                show_problem("This link could not be used:", state.link_problem)
            controls = text.show(state, progress, lesson, view)
        with controls or st.container():
            offered = (lesson.algorithms, lesson.controls) if controls else ((), ())
            sidebar.show_only(view, *offered)
    with top:
        text.menu(state, progress)
    with right:
        board.show(lesson, view, may_try=controls is not None)
state.store()
