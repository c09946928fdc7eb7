"""How the running experiment is getting on, or why it did not run."""

import streamlit as st

from qviz.ui.compare.state import CompareState
from qviz.ui.compare.waiting import show_progress
from qviz.ui.page import show_problem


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
    if state.needs_run:
        show_problem("Press Run:", "This experiment is too large to follow its settings.")
    if job := state.running:
        show_progress(job.task, lambda: job.episodes_done, job.experiment.rows)
        st.button("Cancel", key="cancel")
    elif not state.shown:
        st.write("Choose a classic, or set up an experiment in the sidebar and press **Run**.")
