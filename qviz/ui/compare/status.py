"""How the running experiment is getting on, or why it did not run."""

import streamlit as st

from qviz.ui.compare.bench import Bench
from qviz.ui.page import show_problem


def show(bench: Bench) -> None:
    if bench.problem:
        show_problem(
            "Not run:", bench.problem + (" This command runs it:" if bench.command else "")
        )
    if bench.command:
        st.code(bench.command, language="bash", wrap_lines=True)
    if bench.running:
        _progress(bench)
        st.button("Cancel", on_click=bench.cancel)
    elif not bench.shown:
        st.write("Choose a classic, or set up an experiment in the sidebar and press **Run**.")


@st.fragment(run_every=0.3)
def _progress(bench: Bench) -> None:
    job = bench.running
    if not job or job.finished:
        st.rerun()
    done, rows = job.episodes_done, job.experiment.rows
    if job.started is None:
        text = "Waiting for another experiment to finish"
    else:
        text = f"{done:,} of {rows:,} episodes" if done else "Getting ready"
    st.progress(done / rows, text)
