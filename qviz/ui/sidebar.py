"""A Lab's controls: the world, the algorithm and the settings. They only show and pass on."""

import inspect
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.algorithms.algorithm import Algorithm
from qviz.settings import SETTINGS, Setting
from qviz.ui.fields import bind_widget
from qviz.ui.lab_view import LabView
from qviz.ui.page import show_note
from qviz.ui.visitor import visitor_worlds
from qviz.ui.widgets import number_field, setting_widget, slider, world_menu

Values = dict[str, Any]
UP_FRONT = (
    *("alpha", "learning_rate", "gamma", "epsilon", "epsilon_decay"),
    *("trace_decay", "planning_steps", "replay", "target_network"),
)
RELEARN_HELP = (
    "What if it had been like this all along? Each change learns the run again from its start, to "
    "the same episode. The run as it was stays on the chart in grey."
)


def show(view: LabView) -> None:
    if not (values := view.values):
        st.space()  # Or the sidebar would stay shut until the player has reported.
        return
    world, algorithm, menu = values["world"], values["algorithm"], visitor_worlds()
    key = menu.put(world)
    world_menu(
        menu.keys,
        key,
        help="Starts a new run, with the settings that suit that world.",
        **bind_widget("lab world", key, lambda chosen: view.enter("world", menu.take(chosen))),
    )
    _algorithm_menu(view, algorithm, list(ALGORITHMS))
    used = [setting for name, setting in SETTINGS.items() if algorithm.uses(name)]
    # One container, so that what follows keeps its place as settings come and go.
    with st.container():
        for name in filter(algorithm.uses, UP_FRONT):
            _control(view, SETTINGS[name], values[name])
    relearn = bool(values["relearn"])
    st.toggle("Relearn as I drag", relearn, help=RELEARN_HELP, **_bind(view, "relearn", relearn))
    with st.expander("More settings"):
        _exact_fields(view, values, [setting for setting in used if setting.has_slider])
        for setting in (setting for setting in used if setting.name not in UP_FRONT):
            _control(view, setting, values[setting.name])
    with st.popover("Show the code", width="stretch"):
        st.markdown(f"**{algorithm.title}.** {algorithm.summary} This is the rule that is running.")
        st.code(_source(algorithm))
    show_note(world.name, world.description)


def show_only(view: LabView, algorithms: Sequence[str], settings: Sequence[str]) -> None:
    """A lesson's few controls."""
    if not (values := view.values):
        return
    if len(algorithms) > 1:
        _algorithm_menu(view, values["algorithm"], algorithms)
    for name in filter(values["algorithm"].uses, settings):
        _control(view, SETTINGS[name], values[name])


def _bind(view: LabView, name: str, value: Any) -> dict[str, Any]:
    return bind_widget(f"{view.name} {name}", value, partial(view.enter, name))


def _algorithm_menu(view: LabView, algorithm: Algorithm, names: Sequence[str]) -> None:
    st.selectbox(
        "Algorithm",
        names,
        names.index(algorithm.name),
        format_func=lambda name: ALGORITHMS[name].title,
        filter_mode=None,
        help="\n\n".join(f"**{ALGORITHMS[n].title}.** {ALGORITHMS[n].summary}" for n in names),
        **_bind(view, "algorithm", algorithm.name),
    )


def _control(view: LabView, setting: Setting, value: float) -> None:
    if setting.has_slider:
        key = f"live-{setting.name}"
        view.sliders[setting.name] = {"key": key, "stops": setting.stops}
        slider(setting, value, help=setting.help, key=key, on_change="ignore")
    else:
        help = setting.help + (" Changing it starts a new run." if setting.restarts else "")
        view.fields[setting.label] = setting.name
        setting_widget(setting, value, help=help, **_bind(view, setting.name, value))


def _exact_fields(view: LabView, values: Values, settings: Sequence[Setting]) -> None:
    """Number fields, which take a setting's whole range and values between its slider's steps."""
    st.caption("Type exact values")
    with st.container(key="exact-values", horizontal=True, gap="xsmall"):
        for setting in settings:
            # ε's slider follows its decay, but a field cannot change while it is typed in.
            label = "ε, as last set" if setting.name == "epsilon" else setting.symbol
            value, view.fields[label] = values[setting.name], setting.name
            number_field(setting, value, label, **_bind(view, setting.name, value))


@cache
def _source(algorithm: Algorithm) -> str:
    return algorithm.captions.source or inspect.getsource(algorithm.rule.update)
