"""The "Table or network" page."""

from itertools import count
from typing import Any

import streamlit as st

from qviz.experiment.race import LENGTH, MAZE_SIZE, RACERS, STEPS_BETWEEN_LOOKS, Course, Race
from qviz.figures.health import network_trouble
from qviz.figures.numbers import percent
from qviz.figures.race import arrow_board, arrow_chart, size_table
from qviz.saved import Bookmark, address_of
from qviz.settings import SETTINGS
from qviz.ui.page import NO_TOOLS, page_palette, show_note, show_problem, show_scalable
from qviz.ui.widgets import setting_widget

SMALLEST, LARGEST = 5, 31  # One input for each cell must still be within a network's limit.
LOOKS_BETWEEN_PICTURES = 10
ROW = 64  # The height of the progress bar or the slider, so that swapping them moves nothing.
ROOM, MAZE = "Open room", "Maze"
FINDINGS = {
    False: "A table learns nothing about a cell until value reaches it. A network shares its "
    "weights among all cells, so one lesson, *head for the goal*, serves everywhere.",
    True: "In a maze, cells close together can need opposite moves. A network that sees "
    "coordinates blurs them, and a table keeps them apart. In a large one, neither has time.",
}
KEY = (
    "Solid blue is optimal, and hollow orange is wrong. A cell with none counts as a guess. "
    "Tinted cells have been visited."
)
ARITHMETIC = (
    "A table grows with the states; a network only with its inputs and outputs. These weights are "
    "for the same two layers of 64 units. A screen or chess needs more layers, but nowhere near a "
    "table's size. Chess has far fewer positions than the universe has atoms (about 10⁸⁰), and "
    "still far too many to list."
)


def _field(name: str) -> dict[str, Any]:
    return {"key": f"race {name}", "persist_state": "session"}


def choose_course() -> Course:
    usual = Course(seed=1)
    place = st.segmented_control(
        "Place", (ROOM, MAZE), default=ROOM, required=True, **_field("place")
    )
    size = st.slider(
        "Cells to a side",
        SMALLEST,
        LARGEST,
        MAZE_SIZE if place == MAZE else usual.size,
        step=2,
        **_field(f"size {place}"),
    )
    chosen = {}
    for name in ("inputs", "replay", "target_network", "seed"):
        key = _field(name)["key"]
        setting_widget(
            SETTINGS[name], st.session_state.setdefault(key, getattr(usual, name)), **_field(name)
        )
        chosen[name] = int(st.session_state[key])
    show_note(
        "Arrows",
        KEY,
    )
    return Course(size, place == MAZE, **chosen)


def show(course: Course) -> None:
    """It trains in this visitor's own script, which any control or other page interrupts."""
    if "race" not in st.session_state or st.session_state["race"].course != course:
        st.session_state["race"], st.session_state["race stopped"] = Race(course), False
    race: Race = st.session_state["race"]
    st.markdown(FINDINGS[course.maze])
    controls, pictures = st.empty(), st.empty()
    left, right = st.columns([3, 2])
    left.html(size_table(course))
    with right:
        show_note("Sizes", ARITHMETIC)

    if not race.finished and not st.session_state["race stopped"]:
        _train(race, controls, pictures)
    with controls.container(horizontal=True, vertical_alignment="center", height=ROW, border=False):
        step = race.steps and st.slider(
            "Step", 0, race.steps, race.steps, STEPS_BETWEEN_LOOKS,
            key=f"race step {course} {race.steps}", label_visibility="collapsed",
        )  # fmt: skip
        if not race.finished:
            st.button("Go on", on_click=_set_stopped, args=(False,))
    with pictures.container():
        _pictures(race, step, "final")


def _set_stopped(stopped: bool) -> None:
    st.session_state["race stopped"] = stopped


def _train(race: Race, controls: Any, pictures: Any) -> None:
    with controls.container(horizontal=True, vertical_alignment="center", height=ROW, border=False):
        bar = st.progress(race.steps / LENGTH)
        st.button("Stop", on_click=_set_stopped, args=(True,))
    for looks in count():
        if looks % LOOKS_BETWEEN_PICTURES == 0:
            with pictures.container():
                _pictures(race, race.steps, str(looks))
        race.advance()
        bar.progress(race.steps / LENGTH, f"{race.steps:,} of {LENGTH:,} steps")
        if race.finished:
            st.rerun()


def _pictures(race: Race, step: int, turn: str) -> None:
    palette, looks = page_palette(), race.looks[step // STEPS_BETWEEN_LOOKS]
    *boards, chart = st.columns([3, 3, 4])
    for column, title in zip(boards, RACERS, strict=True):
        with column:
            share = race.optimal_arrows(looks[title])
            address = address_of(Bookmark(race.recipes[title], step))
            st.markdown(
                f"**{title}: {percent(share or 0)} optimal** · [open in the Lab](./{address})"
            )
            show_scalable(arrow_board(race, looks[title], palette), f"{title}-{turn}", spare=400)
    if trouble := network_trouble(race.world, race.recipes["Network"].settings, looks["Network"].q):
        show_problem("The network has broken down.", trouble)
    figure = arrow_chart(race, step, palette)
    chart.plotly_chart(figure, theme=None, height=330, config=NO_TOOLS, key=f"race chart {turn}")
