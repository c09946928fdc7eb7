"""Shows a queued task's progress, or its place in the queue."""

from collections.abc import Callable

import streamlit as st

from qviz.serving.job_queue import Task

# Tasks further back poll less often, so that a waiting class does not load the server.
SECONDS_BETWEEN_POLLS = {"near the front": 0.4, "further back": 2.0}


def show_progress(task: Task, done: Callable[[], int], total: int) -> None:
    """Show a progress bar. The page reruns at the end."""

    def stage() -> tuple[bool, str]:
        return task.finished, "near the front" if task.ahead <= 1 else "further back"

    drawn_at = False, stage()[1]

    @st.fragment(run_every=SECONDS_BETWEEN_POLLS[drawn_at[1]])
    def bar() -> None:
        if stage() != drawn_at:
            st.rerun()
        parts = [f"{done():,} of {total:,} episodes"] if done() else []
        if ahead := task.ahead:
            parts.append(f"Waiting for a turn: number {ahead + 1} in line")
        st.progress(done() / total, " · ".join(parts) or "Getting ready")

    bar()
