"""What stands beside a lesson: the live board, or the lesson's extra."""

import streamlit as st

from qviz.experiment.race import Course
from qviz.figures.race import size_table
from qviz.figures.sweeps import MOST_SWEEPS, error_chart, sweep_board
from qviz.lab.session import Controls
from qviz.lessons.lesson import Lesson
from qviz.serving.seats import Seat
from qviz.ui import player_component as player
from qviz.ui.page import NO_TOOLS, page_palette, show_scalable

TABS = {"sweeps": ("Value iteration", "Q-learning"), "sizes": ("The board", "Sizes")}


def show(lesson: Lesson, seat: Seat, controls: Controls, may_try: bool) -> None:
    # An extra would give the answer away, so it waits for the prediction.
    tab, tabs = None, TABS.get(lesson.extra) if may_try else None
    with st.container(key="stage-tabs" if tabs else None):
        if tabs:
            tab = st.segmented_control(
                "Show", tabs, default=tabs[0], required=True, label_visibility="collapsed",
                key=f"tab {lesson.key}",
            )  # fmt: skip
    if tab == "Value iteration":
        _sweeps(lesson)
    elif tab == "Sizes":
        st.html(size_table(Course()))
    else:
        player.show(seat, controls, (*(lesson.buttons if may_try else ()), "share"), lesson.view)


def _sweeps(lesson: Lesson) -> None:
    sweep = st.slider("Sweeps done", 0, MOST_SWEEPS, key=f"sweeps {lesson.key}")
    shown = lesson.recipe.world, lesson.recipe.settings.gamma, sweep, page_palette()
    left, right = st.columns(2)
    with left:
        show_scalable(sweep_board(*shown), "sweep", spare=300)
    right.plotly_chart(error_chart(*shown), theme=None, config=NO_TOOLS, height=360)
