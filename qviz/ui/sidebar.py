"""The Lab's sidebar: the world, the algorithm and the settings."""

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.lab.session import Lab
from qviz.settings import SETTINGS, Setting, Slider
from qviz.ui.controls import Control
from qviz.ui.page import show_note
from qviz.worlds import BUILT_IN, load_world

ALWAYS_SHOWN = ("alpha", "gamma", "epsilon", "epsilon_decay")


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
    for name, control in _controls().items():
        control.move_to(values[name], unless_shown=lab.dragging)

    st.selectbox(
        "World",
        BUILT_IN,
        format_func=lambda name: load_world(name).name,
        key="world",
        filter_mode=None,
        help="Starts a new run, with the settings that suit that world.",
    )
    st.selectbox(
        "Algorithm",
        ALGORITHMS,
        format_func=lambda name: ALGORITHMS[name].title,
        key="algorithm",
        filter_mode=None,
    )
    for name in ALWAYS_SHOWN:
        _widget(SETTINGS[name], values[name])
    # The player listens to this button. Streamlit can lose a click that a rerun follows closely.
    st.button(
        "Replay from the start",
        key="replay",
        width="stretch",
        help="What if it had been like this all along? "
        "Runs again to this episode, with the settings as they are now.",
    )
    with st.expander("More settings"):
        for name, setting in SETTINGS.items():
            if name not in ALWAYS_SHOWN:
                _widget(setting, values[name])
    show_note(lab.run.world.name, lab.run.world.description)


def _widget(setting: Setting, value: float) -> None:
    help = setting.help + (" Changing it starts a new run." if setting.restarts else "")
    if setting.slider:
        low, high, step = _span(setting, setting.slider, value)
        format = f"%.{_decimals(setting, step, value)}f"
        st.slider(setting.label, low, high, step=step, format=format, key=setting.name, help=help)
    elif setting.whole:
        st.number_input(
            setting.label, int(setting.low), int(setting.high), key=setting.name, help=help
        )
    else:
        st.number_input(setting.label, step=1.0, format="%g", key=setting.name, help=help)


def _span(setting: Setting, usual: Slider, value: float) -> Slider:
    """The usual span or, once a link has gone outside it, the setting's whole range."""
    widened: set[str] = st.session_state.setdefault("widened sliders", set())
    if not usual.low <= value <= usual.high:
        widened.add(setting.name)
    span = setting if setting.name in widened else usual
    return Slider(float(span.low), float(span.high), usual.step)


def _decimals(setting: Setting, step: float, value: float) -> int:
    """Enough for the slider's steps, and for a value between them."""
    most = 3 if setting.name == "epsilon" else 6  # A decaying ε has no last digit.
    exact = (n for n in range(2, most) if round(step, n) == step and round(value, n) == value)
    return next(exact, most)
