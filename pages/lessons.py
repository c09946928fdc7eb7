"""Lessons: a short course, each part beside the live board."""

import streamlit as st

from qviz.ui import player_component as player
from qviz.ui import sidebar
from qviz.ui.lessons import stage, text
from qviz.ui.lessons.classroom import visitor_classroom
from qviz.ui.page import show_problem

classroom = visitor_classroom()
page = st.container()
if progress := classroom.progress:
    lesson = classroom.lesson(progress)
    lab = classroom.lab(lesson)
    sidebar.listen(lab)
    player.listen(lab)

    left, right = page.columns([3, 8])
    with left:
        top = st.container()  # Filled last, so that it counts a lesson that has just been passed.
        with st.container(
            key=f"lesson-text-{list(classroom.library.lessons).index(lesson.key)}",
            height=600,
            border=False,
        ):
            for problem in classroom.library.problems:
                show_problem("A lesson was left out.", problem)
            controls = text.show(classroom, progress, lesson, lab)
        with controls or st.container():
            sidebar.show_only(lab, lesson.algorithms, lesson.controls, hidden=controls is None)
    with top:
        text.menu(classroom, progress)
    with right:
        stage.show(lesson, lab, may_try=controls is not None, ask_again=sidebar.is_catching_up(lab))
with st.container(key="hidden-store"):
    classroom.store()
