"""What the results show, how the running experiment is getting on, or why it did not run."""

import streamlit as st

from qviz.experiment.classics import CLASSICS
from qviz.figures.comparison.labels import describe
from qviz.ui.compare.state import CompareState
from qviz.ui.compare.waiting import show_progress
from qviz.ui.page import show_problem, show_text

FADED = "<style>.st-key-report { opacity: 0.4 }</style>"


def show(state: CompareState) -> None:
    if state.cancelled:
        show_problem("Cancelled:", state.cancelled)
    if state.problem:
        show_problem(
            "Not run:", state.problem + (" This command runs it:" if state.command else "")
        )
    if state.command:
        st.code(state.command, language="bash", wrap_lines=True)
    if state.latest and (doubts := state.latest.experiment.doubts):
        show_problem("Take care:", " ".join(doubts))
    # One row of one height, so that the charts hold still while a slider moves.
    with st.container(key="status", horizontal=True, vertical_alignment="center"):
        _show_headline(state)
    if state.running or state.needs_run:
        st.html(FADED)


def _show_headline(state: CompareState) -> None:
    if job := state.running:
        with st.container():
            show_progress(job.task, lambda: job.episodes_done, job.experiment.rows)
        st.button("Cancel", key="cancel")
    elif state.needs_run:
        show_problem("Press Run.", "This experiment is too large to run by itself.")
    elif shown := state.shown:
        show_text(CLASSICS[shown.classic].finding if shown.classic else describe(shown.experiment))
    else:
        show_text("Choose a classic, or set up an experiment in the sidebar.")
