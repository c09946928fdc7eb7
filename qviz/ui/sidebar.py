"""The Lab's sidebar: the world, the algorithm and the settings."""

import inspect
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.algorithms.algorithm import Algorithm
from qviz.lab.session import Controls, Lab, Move
from qviz.serving.seats import Seat
from qviz.settings import SETTINGS
from qviz.ui.components import PLAYER, message_from
from qviz.ui.controls import Control
from qviz.ui.page import show_note
from qviz.ui.visitor import kept
from qviz.ui.widgets import setting_widget, world_menu

Values = dict[str, Any]
UP_FRONT = (
    *("alpha", "learning_rate", "gamma", "epsilon", "epsilon_decay"),
    *("trace_decay", "planning_steps", "replay", "target_network"),
)


def _widgets(seat: Seat) -> dict[str, Control]:
    """Each Lab has widgets of its own."""
    names = ("world", "algorithm", *SETTINGS)
    return kept(f"controls {seat.stage}", lambda: {name: Control() for name in names})


def awaited(seat: Seat) -> dict[str, int]:
    """What the player is to send back, to say that it has seen the widgets follow the run."""
    return {widget.key: widget.awaited for widget in _widgets(seat).values() if widget.awaited}


def listen(seat: Seat) -> Controls:
    """Tell the Lab what the user has changed, and hear what the page is to show."""
    # All at once: any use of the session state can end the script, and a move is heard only once.
    state, seen = st.session_state.to_dict(), _seen()
    moves = [
        Move(name, *move)
        for name, widget in _widgets(seat).items()
        if widget.key in state and (move := widget.hear(state[widget.key], seen.get(widget.key, 0)))
    ]
    return seat.call(Lab.controls, moves)


def _seen() -> dict[str, int]:
    match message_from(PLAYER):
        case {"seen": dict(seen)}:
            return {key: number for key, number in seen.items() if isinstance(number, int)}
    return {}


def _follow_the_run(seat: Seat, values: Values, offered: Collection[str]) -> list[str]:
    """Ready the widgets that are about to be made, which are those that the algorithm uses."""
    algorithm = ALGORITHMS[values["algorithm"]]
    shown = [name for name in offered if name not in SETTINGS or algorithm.uses(name)]
    for name, control in _widgets(seat).items():
        if name in shown:
            control.move_to(st.session_state, values[name])
        else:
            control.put_away()
    return shown


def show_only(
    seat: Seat, values: Values, algorithms: Sequence[str], settings: Sequence[str]
) -> None:
    """A lesson's few controls."""
    offered = [*(["algorithm"] if len(algorithms) > 1 else []), *settings]
    for name in _follow_the_run(seat, values, offered):
        if name == "algorithm":
            _algorithm_menu(seat, values, algorithms)
        else:
            _widget(seat, values, name)


def _algorithm_menu(seat: Seat, values: Values, names: Sequence[str]) -> None:
    st.selectbox(
        "Algorithm",
        names,
        names.index(values["algorithm"]),
        format_func=lambda name: ALGORITHMS[name].title,
        key=_widgets(seat)["algorithm"].key,
        filter_mode=None,
        help="\n\n".join(f"**{ALGORITHMS[n].title}.** {ALGORITHMS[n].summary}" for n in names),
    )


def show(seat: Seat, controls: Controls) -> None:
    values = controls.values
    _follow_the_run(seat, values, _widgets(seat))
    algorithm = ALGORITHMS[values["algorithm"]]
    world_menu(
        controls.worlds,
        values["world"],
        key=_widgets(seat)["world"].key,
        help="Starts a new run, with the settings that suit that world.",
    )
    _algorithm_menu(seat, values, list(ALGORITHMS))
    # One container, so that what follows keeps its place as settings come and go.
    with st.container():
        for name in filter(algorithm.uses, UP_FRONT):
            _widget(seat, values, name)
    # The player listens to this button. Streamlit can lose a click that a rerun follows closely.
    st.button(
        "Replay from the start",
        key="run-again",
        width="stretch",
        help="What if it had been like this all along? "
        "Runs again to this episode, with the settings as they are now.",
    )
    with st.expander("More settings"):
        for name in SETTINGS:
            if name not in UP_FRONT and algorithm.uses(name):
                _widget(seat, values, name)
    with st.popover("Show the code", width="stretch"):
        st.markdown(f"**{algorithm.title}.** {algorithm.summary} This is the rule that is running.")
        st.code(_source(algorithm))
    show_note(*controls.about)


@cache
def _source(algorithm: Algorithm) -> str:
    return algorithm.source or inspect.getsource(algorithm.update)


def _widget(seat: Seat, values: Values, name: str) -> None:
    setting = SETTINGS[name]
    help = setting.help + (" Changing it starts a new run." if setting.restarts else "")
    setting_widget(setting, values[name], key=_widgets(seat)[name].key, help=help)
