"""A Lab's controls: the world, the learners and the settings. They only show and pass on."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.algorithms.algorithm import Algorithm
from qviz.lab.controls import RELEARN_HELP, UP_FRONT, WORLD_HELP, field_label, help_for, source_of
from qviz.settings import SETTINGS, Setting
from qviz.ui.fields import bind_widget
from qviz.ui.lab_view import LabView
from qviz.ui.page import show_note
from qviz.ui.visitor import visitor_worlds
from qviz.ui.widgets import grouped_menu_style, number_field, setting_widget, slider, world_menu

Values = dict[str, Any]
TITLE = '<h1 class="qviz-title">qviz <span>watch Q-learning run</span></h1>'
LEARNERS = {"First": 0, "Both": None, "Second": 1}


def show(view: LabView) -> None:
    values = view.values
    if values and not values["hasControls"]:
        return
    st.html(TITLE)  # Also keeps the sidebar open until the player has reported.
    if not values:
        return
    world, menu = values["world"], visitor_worlds()
    key = menu.put(world)
    world_menu(
        menu.keys,
        key,
        help=WORLD_HELP,
        **bind_widget("lab world", key, lambda chosen: view.enter("world", menu.take(chosen))),
    )
    with st.container():
        algorithms = _learners(view, values)
    names = (name for name in SETTINGS if any(each.uses(name) for each in algorithms))
    used = [SETTINGS[name] for name in names if _is_live(name, values)]
    with st.container(key="sliders"):
        if values["versus"]:
            _learner_choice(view, values["learner"])
        # One container, so that what follows keeps its place as settings come and go.
        with st.container(key="settings"):
            for name in (name for name in UP_FRONT if SETTINGS[name] in used):
                _control(view, SETTINGS[name], values[name])
        relearn = bool(values["relearn"])
        binding = _bind(view, "relearn", relearn)
        st.toggle("Relearn as I drag", relearn, help=RELEARN_HELP, **binding)
    with st.expander("More settings"):
        _exact_fields(view, values, [setting for setting in used if setting.has_slider])
        for setting in (setting for setting in used if setting.name not in UP_FRONT):
            _control(view, setting, values[setting.name])
    with st.popover("Show the code", width="stretch"):
        for each in dict.fromkeys(filter(None, (values["algorithm"], values["versus"]))):
            st.markdown(f"**{each.title}.** {each.summary} This is the rule that is running.")
            st.code(source_of(each))
    show_note(world.name, world.description)


def show_only(view: LabView) -> None:
    """A lesson's few controls, which its player reports."""
    if not (values := view.values):
        return
    algorithms, settings = (
        view.offered("Algorithms", ALGORITHMS),
        view.offered("Settings", SETTINGS),
    )
    if len(algorithms) > 1:
        _algorithm_menu(view, values, "algorithm", "Algorithm", algorithms)
    with st.container(key="sliders"), st.container(key="settings"):
        for name in settings:
            learners = values["algorithm"], values["versus"]
            if _is_live(name, values) and any(each and each.uses(name) for each in learners):
                _control(view, SETTINGS[name], values[name])


def _is_live(name: str, values: Values) -> bool:
    return bool(values["world"].uses(name)) and SETTINGS[name].has_effect(values)


def _learners(view: LabView, values: Values) -> list[Algorithm]:
    """The algorithms' menus. Returns those that the sliders act on.

    js/lab.js reads the two buttons in the browser, since Streamlit can lose a click during play.
    """
    first, second, names = values["algorithm"], values["versus"], list(ALGORITHMS)
    if not second:
        _algorithm_menu(view, values, "algorithm", "Algorithm", names)
        st.button("Add a second learner", "add-learner", type="tertiary", icon=":material/add:")
        return [first]
    with st.container(key="two-algorithms", horizontal=True, gap="xsmall"):
        _algorithm_menu(view, values, "algorithm", "First learner", names, explained=False)
        _algorithm_menu(view, values, "versus", "Second learner", names, explained=False)
    st.button("Remove the second", "remove-learner", type="tertiary", icon=":material/close:")
    return [first, second] if values["learner"] is None else [(first, second)[values["learner"]]]


def _learner_choice(view: LabView, learner: int | None) -> None:
    chosen = next(title for title, index in LEARNERS.items() if index == learner)
    st.segmented_control(
        "The sliders act on", LEARNERS, default=chosen, required=True, width="stretch",
        label_visibility="collapsed",
        **bind_widget("learner", chosen, lambda title: view.enter("learner", LEARNERS[title])),
    )  # fmt: skip


def _bind(view: LabView, name: str, value: Any) -> dict[str, Any]:
    return bind_widget(f"{view.name} {name}", value, partial(view.enter, name))


def _algorithm_menu(
    view: LabView,
    values: Values,
    name: str,
    label: str,
    offered: Sequence[str],
    explained: bool = True,
) -> None:
    families = [ALGORITHMS[each].family for each in offered]
    st.html(f"<style>{grouped_menu_style(label, families)}</style>")
    st.selectbox(
        label,
        offered,
        offered.index(values[name].name),
        format_func=lambda name: ALGORITHMS[name].title,
        filter_mode=None,
        help=values[name].summary if explained else None,
        **_bind(view, name, values[name].name),
    )


def _control(view: LabView, setting: Setting, value: float) -> None:
    if setting.has_slider:
        key = f"live-{setting.name}"
        view.sliders[setting.name] = {"key": key, "stops": setting.stops}
        slider(setting, value, help=setting.help, key=key, on_change="ignore")
    else:
        view.fields[setting.label] = setting.name
        setting_widget(setting, value, help=help_for(setting), **_bind(view, setting.name, value))


def _exact_fields(view: LabView, values: Values, settings: Sequence[Setting]) -> None:
    """Number fields, which take a setting's whole range and values between its slider's steps."""
    st.caption("Type exact values")
    with st.container(key="exact-values", horizontal=True, gap="xsmall"):
        for setting in settings:
            label = field_label(setting)
            value, view.fields[label] = values[setting.name], setting.name
            number_field(setting, value, label, **_bind(view, setting.name, value))
