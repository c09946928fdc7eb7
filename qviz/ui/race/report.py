"""A visitor's race, as it is trained and afterwards."""

from concurrent.futures import CancelledError
from functools import partial

import streamlit as st

from qviz.experiment.race import (
    LENGTH,
    RACERS,
    STEPS_BETWEEN_SNAPSHOTS,
    Race,
    RaceSpec,
    later_snapshots,
)
from qviz.figures.numbers import percent
from qviz.figures.race import arrow_board, arrow_chart, size_table
from qviz.figures.words.health import network_trouble
from qviz.saved import Bookmark, address_of
from qviz.serving.job_queue import Task
from qviz.ui.page import NO_TOOLS, page_palette, show_note, show_problem, show_scalable
from qviz.ui.visitor import per_session, visitor
from qviz.ui.waiting import show_progress

REDRAW_STEPS = 2000
ROW = 64  # The height of the progress bar or the slider, so that swapping them moves nothing.
FINDINGS = {
    False: "A table learns nothing about a cell until value reaches it. A network shares its "
    "weights among all cells, so one lesson, *head for the goal*, serves everywhere.",
    True: "In a maze, cells close together can need opposite moves. A network that sees "
    "coordinates blurs them, and a table keeps them apart. In a large one, neither has time.",
}
ARITHMETIC = (
    "A table grows with the states; a network only with its inputs and outputs. These weights are "
    "for the same two layers of 64 units. A screen or chess needs more layers, but nowhere near a "
    "table's size. Chess has far fewer positions than the universe has atoms (about 10⁸⁰), and "
    "still far too many to list."
)


class RaceState:
    """One visitor's race, which is trained in the queue for heavy work."""

    def __init__(self, spec: RaceSpec) -> None:
        self.race, self.stopped = Race(spec), False
        self.resume()

    def resume(self) -> None:
        snapshots, self.stopped = self.race.snapshots, False
        work = partial(later_snapshots, self.race.spec, len(snapshots))
        self.task = Task(
            work, lambda snapshot, _: snapshots.append(snapshot), visitor().presence.is_here
        )

    def resume_if_dropped(self) -> None:
        """Resume a race that the queue dropped while its visitor was disconnected."""
        if isinstance(self.task.failure, CancelledError) and not self.stopped:
            self.resume()

    def stop(self) -> None:
        self.task.cancel()
        self.stopped = True


def _race_state(spec: RaceSpec) -> RaceState:
    state = per_session("race", partial(RaceState, spec))
    if state.race.spec != spec:
        state.stop()
        state = visitor().state["race"] = RaceState(spec)
    state.resume_if_dropped()
    return state


def show(spec: RaceSpec) -> None:
    state = _race_state(spec)
    race, training = state.race, not state.stopped and not state.task.finished
    step = race.steps
    st.markdown(FINDINGS[spec.maze])
    with st.container(horizontal=True, vertical_alignment="center", height=ROW, border=False):
        if training:
            with st.container():
                show_progress(state.task, lambda: race.steps, LENGTH, "steps", REDRAW_STEPS)
            st.button("Stop", on_click=state.stop)
        else:
            step = step and st.slider(
                "Step", 0, step, step, STEPS_BETWEEN_SNAPSHOTS, "step %d",
                key=f"race step {spec} {step}", label_visibility="collapsed",
            )  # fmt: skip
            if not race.finished:
                st.button("Go on", on_click=state.resume)
    with st.container():
        _pictures(race, step)
    left, right = st.columns([3, 2], gap="medium")
    left.html(size_table(spec))
    with right:
        show_note("Sizes", ARITHMETIC)


def _pictures(race: Race, step: int) -> None:
    palette, snapshots = page_palette(), race.snapshots[step // STEPS_BETWEEN_SNAPSHOTS]
    *boards, chart = st.columns([3, 3, 4])
    for column, title in zip(boards, RACERS, strict=True):
        with column:
            share = race.optimal_arrows(snapshots[title])
            address = address_of(Bookmark(race.recipes[title], step))
            st.markdown(
                f"**{title}: {percent(share or 0)} optimal** · [open in the Lab](./{address})"
            )
            show_scalable(arrow_board(race, snapshots[title], palette), title, spare=400)
    if trouble := network_trouble(
        race.world, race.recipes["Network"].settings, snapshots["Network"].q
    ):
        show_problem("The network has broken down.", trouble)
    figure = arrow_chart(race, step, palette)
    with chart.container(key="race-chart", height=330, border=False):
        st.plotly_chart(figure, theme=None, height="stretch", config=NO_TOOLS, key="race figure")
