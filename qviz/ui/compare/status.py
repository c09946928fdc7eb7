"""How the running experiment is getting on, or why it did not run."""

import streamlit as st

from qviz.ui.compare.bench import Bench
from qviz.ui.page import show_problem
from qviz.ui.waiting import show_progress


def show(bench: Bench) -> None:
    if bench.problem:
        show_problem(
            "Not run:", bench.problem + (" This command runs it:" if bench.command else "")
        )
    if bench.command:
        st.code(bench.command, language="bash", wrap_lines=True)
    if bench.latest and (doubts := bench.latest.experiment.doubts):
        show_problem("Take care:", " ".join(doubts))
    if job := bench.running:
        show_progress(job.errand, lambda: job.episodes_done, job.experiment.rows, "episodes")
        st.button("Cancel", key="cancel")
    elif not bench.shown:
        st.write("Choose a classic, or set up an experiment in the sidebar and press **Run**.")
