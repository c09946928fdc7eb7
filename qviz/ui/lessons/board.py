"""The panel beside a lesson's text: the live board, or the lesson's extra figure."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from qviz.figures.sizes import size_table
from qviz.figures.sweeps import MOST_SWEEPS, error_chart, sweep_board
from qviz.lessons.challenge import Challenge
from qviz.lessons.lesson import Lesson
from qviz.saved import Bookmark
from qviz.saved.link import write_query
from qviz.ui.lab_view import LabView
from qviz.ui.network.spec import NetworkSpec
from qviz.ui.page import NO_TOOLS, page_palette, show_scalable

TABS = {"sweeps": ("Value iteration", "Q-learning"), "sizes": ("The board", "Sizes")}


def show(lesson: Lesson, view: LabView, may_try: bool) -> None:
    # An extra would give the answer away, so it waits for the prediction.
    tab, tabs = None, TABS.get(lesson.extra) if may_try else None
    with st.container(key="board-tabs" if tabs else None):
        if tabs:
            tab = st.segmented_control(
                "Show", tabs, default=tabs[0], required=True, label_visibility="collapsed",
                key=f"tab {lesson.key}",
            )  # fmt: skip
    extra = {"Value iteration": _sweeps, "Sizes": _sizes}.get(tab or "")
    # The player stays while an extra covers it, since the lesson's controls act on its run.
    with st.container(key="hidden-player" if extra else None):
        view.mount_player(_preset(lesson, may_try))
    if extra:
        extra(lesson)


def _preset(lesson: Lesson, may_try: bool) -> dict[str, Any]:
    needs = lesson.ending.needs if isinstance(lesson.ending, Challenge) else ()
    look = {"show": ",".join(lesson.show), "view": lesson.view, "chart": lesson.chart}
    run = write_query(Bookmark(lesson.recipe, versus=lesson.versus))
    # A slider for the very setting in which two learners differ moves only the first.
    differing = lesson.versus.settings_unlike(lesson.recipe) if lesson.versus else {}
    return {
        "lesson": lesson.key,
        "link": f"{urlencode({name: text for name, text in look.items() if text})}&{run}",
        "buttons": [*(lesson.buttons if may_try else ()), "share"],
        "settings": lesson.controls,
        "learner": 0 if differing.keys() & lesson.controls else None,
        "withExact": "chart" in lesson.show or lesson.view in ("exact", "error"),
        "needs": [need.as_json() for need in needs],
    }


def _sizes(lesson: Lesson) -> None:
    st.html(size_table(NetworkSpec().bookmark().recipe))


def _sweeps(lesson: Lesson) -> None:
    sweep = st.slider("Sweeps done", 0, MOST_SWEEPS, key=f"sweeps {lesson.key}")
    shown = lesson.recipe.world, lesson.recipe.settings.gamma, sweep, page_palette()
    left, right = st.columns(2)
    with left:
        show_scalable(sweep_board(*shown), "sweep", spare=300)
    right.plotly_chart(error_chart(*shown), theme=None, config=NO_TOOLS, height=360)
