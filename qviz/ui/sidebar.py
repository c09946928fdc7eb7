"""The Lab's sidebar: the world, the algorithm and the settings."""

import inspect
from functools import cache

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.algorithms.algorithm import Algorithm
from qviz.lab.session import Lab
from qviz.settings import SETTINGS, Setting
from qviz.ui.controls import Control
from qviz.ui.page import show_note
from qviz.ui.widgets import setting_widget, world_menu

UP_FRONT = (
    *("alpha", "learning_rate", "gamma", "epsilon", "epsilon_decay"),
    *("trace_decay", "planning_steps", "replay", "target_network"),
)


def _controls() -> dict[str, Control]:
    names = ("world", "algorithm", *SETTINGS)
    controls: dict[str, Control] = st.session_state.setdefault(
        "controls", {name: Control(name) for name in names}
    )
    return controls


def listen(lab: Lab) -> None:
    """Tell the Lab what the user has changed."""
    for name, control in _controls().items():
        if moved := control.moved_by_user():
            lab.want(name, *moved)


def is_catching_up() -> bool:
    """Whether the browser has yet to confirm that a widget followed the run."""
    return any(control.is_catching_up for control in _controls().values())


def show(lab: Lab) -> None:
    values = lab.controls
    algorithm = ALGORITHMS[values["algorithm"]]
    for name, control in _controls().items():
        if name in SETTINGS and not algorithm.uses(name):
            control.put_away()
        else:
            control.move_to(values[name], unless_shown=lab.dragging)

    world_menu(
        lab.shelf.keys,
        key="world",
        help="Starts a new run, with the settings that suit that world.",
    )
    st.selectbox(
        "Algorithm",
        ALGORITHMS,
        format_func=lambda name: ALGORITHMS[name].title,
        key="algorithm",
        filter_mode=None,
        help="\n\n".join(f"**{a.title}.** {a.summary}" for a in ALGORITHMS.values()),
    )
    # One container, so that what follows keeps its place as settings come and go.
    with st.container():
        for name in filter(algorithm.uses, UP_FRONT):
            _widget(SETTINGS[name], values[name])
    # The player listens to this button. Streamlit can lose a click that a rerun follows closely.
    st.button(
        "Replay from the start",
        key="run-again",
        width="stretch",
        help="What if it had been like this all along? "
        "Runs again to this episode, with the settings as they are now.",
    )
    with st.expander("More settings"):
        for name, setting in SETTINGS.items():
            if name not in UP_FRONT and algorithm.uses(name):
                _widget(setting, values[name])
    with st.popover("Show the code", width="stretch"):
        st.markdown(f"**{algorithm.title}.** {algorithm.summary} This is the rule that is running.")
        st.code(_source(algorithm))
    show_note(lab.run.world.name, lab.run.world.description)


@cache
def _source(algorithm: Algorithm) -> str:
    return inspect.getsource(algorithm.update)


def _widget(setting: Setting, value: float) -> None:
    help = setting.help + (" Changing it starts a new run." if setting.restarts else "")
    setting_widget(setting, value, key=setting.name, help=help)
