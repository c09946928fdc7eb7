"""Lessons: a short course, each part beside the live board."""

import streamlit as st

from qviz.ui import sidebar
from qviz.ui.lessons import stage, text
from qviz.ui.lessons.classroom import visitor_classroom
from qviz.ui.page import show_problem

classroom = visitor_classroom()
page = st.container()
if progress := classroom.progress:
    lesson = classroom.lesson(progress)
    seat = classroom.seat(lesson)
    shown = sidebar.listen(seat)

    left, right = page.columns([3, 8])
    with left:
        top = st.container()  # Filled last, so that it counts a lesson that has just been passed.
        with st.container(
            key=f"lesson-text-{list(classroom.library.lessons).index(lesson.key)}",
            height=600,
            border=False,
        ):
            for problem in classroom.library.problems:
                show_problem("Left out of the lessons:", problem)
            if classroom.link_problem:
                show_problem("This link could not be used:", classroom.link_problem)
            controls = text.show(classroom, progress, lesson, seat)
        with controls or st.container():
            offered = (lesson.algorithms, lesson.controls) if controls else ((), ())
            sidebar.show_only(seat, shown.values, *offered)
    with top:
        text.menu(classroom, progress)
    with right:
        stage.show(lesson, seat, shown, may_try=controls is not None)
classroom.store()
