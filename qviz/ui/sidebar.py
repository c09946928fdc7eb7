"""The Lab's sidebar: the world, the algorithm and the settings."""

import inspect
from collections.abc import Collection, Sequence
from functools import cache

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.algorithms.algorithm import Algorithm
from qviz.lab.session import Lab
from qviz.settings import SETTINGS
from qviz.ui.controls import Control
from qviz.ui.page import show_note
from qviz.ui.widgets import setting_widget, world_menu

UP_FRONT = (
    *("alpha", "learning_rate", "gamma", "epsilon", "epsilon_decay"),
    *("trace_decay", "planning_steps", "replay", "target_network"),
)


def _controls(lab: Lab) -> dict[str, Control]:
    """Each Lab has widgets of its own."""
    key = f"controls {lab.stage}"
    if key not in st.session_state:
        names = ("world", "algorithm", *SETTINGS)
        st.session_state[key] = {name: Control(f"{lab.stage} {name}".strip()) for name in names}
    controls: dict[str, Control] = st.session_state[key]
    return controls


def listen(lab: Lab) -> None:
    """Tell the Lab what the user has changed."""
    for name, control in _controls(lab).items():
        if moved := control.moved_by_user():
            lab.want(name, *moved)


def is_catching_up(lab: Lab) -> bool:
    """Whether the browser has yet to confirm that a widget followed the run."""
    return any(control.is_catching_up for control in _controls(lab).values())


def _follow_the_run(lab: Lab, offered: Collection[str]) -> list[str]:
    """Ready the widgets that are about to be made, which are those that the algorithm uses."""
    values = lab.controls
    algorithm = ALGORITHMS[values["algorithm"]]
    shown = [name for name in offered if name not in SETTINGS or algorithm.uses(name)]
    for name, control in _controls(lab).items():
        if name in shown:
            control.move_to(values[name], unless_shown=lab.dragging)
        else:
            control.put_away()
    return shown


def show_only(lab: Lab, algorithms: Sequence[str], settings: Sequence[str], hidden: bool) -> None:
    """A lesson's few controls."""
    offered = [*(["algorithm"] if len(algorithms) > 1 else []), *settings]
    for name in _follow_the_run(lab, () if hidden else offered):
        if name == "algorithm":
            _algorithm_menu(lab, algorithms)
        else:
            _widget(lab, name)


def _algorithm_menu(lab: Lab, names: Sequence[str]) -> None:
    st.selectbox(
        "Algorithm",
        names,
        names.index(lab.controls["algorithm"]),
        format_func=lambda name: ALGORITHMS[name].title,
        key=_controls(lab)["algorithm"].key,
        filter_mode=None,
        help="\n\n".join(f"**{ALGORITHMS[n].title}.** {ALGORITHMS[n].summary}" for n in names),
    )


def show(lab: Lab) -> None:
    _follow_the_run(lab, _controls(lab))
    algorithm = ALGORITHMS[lab.controls["algorithm"]]
    world_menu(
        lab.shelf.keys,
        lab.controls["world"],
        key="world",
        help="Starts a new run, with the settings that suit that world.",
    )
    _algorithm_menu(lab, list(ALGORITHMS))
    # One container, so that what follows keeps its place as settings come and go.
    with st.container():
        for name in filter(algorithm.uses, UP_FRONT):
            _widget(lab, name)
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
                _widget(lab, name)
    with st.popover("Show the code", width="stretch"):
        st.markdown(f"**{algorithm.title}.** {algorithm.summary} This is the rule that is running.")
        st.code(_source(algorithm))
    show_note(lab.run.world.name, lab.run.world.description)


@cache
def _source(algorithm: Algorithm) -> str:
    return algorithm.source or inspect.getsource(algorithm.update)


def _widget(lab: Lab, name: str) -> None:
    setting = SETTINGS[name]
    help = setting.help + (" Changing it starts a new run." if setting.restarts else "")
    setting_widget(setting, lab.controls[name], key=_controls(lab)[name].key, help=help)
