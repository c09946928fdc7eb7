"""The widgets that more than one page has."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from qviz.settings import Choice, Setting, Slider
from qviz.worlds.shelf import title_of


def world_menu(keys: Sequence[str], value: str, **options: Any) -> None:
    """It lists the world in use, even if that has since made way for newer ones."""
    keys = keys if value in keys else (*keys, value)
    st.selectbox("World", keys, keys.index(value), title_of, filter_mode=None, **options)


def setting_widget(setting: Setting, value: float, **options: Any) -> None:
    """The session state moves it, but a slow browser can miss that, so it has its `value` too."""
    options.setdefault("help", setting.help)
    label = setting.label
    if isinstance(setting, Choice):
        _choice(setting, int(value), **options)
    elif setting.stops:
        st.select_slider(label, sorted({*setting.stops, value}), value, _in_full, **options)
    elif setting.slider:
        low, high, step = _span(setting, setting.slider, value)
        format = "%d" if setting.whole else f"%.{_decimals(setting, step, value)}f"
        st.slider(label, low, high, value, step, format, **options)
    elif setting.whole:
        st.number_input(label, int(setting.low), int(setting.high), int(value), **options)
    else:
        st.number_input(label, value=value, step=1.0, format="%g", **options)


def _choice(setting: Choice, value: int, key: str, **options: Any) -> None:
    if not setting.is_switch:
        places = range(len(setting.words))
        st.selectbox(setting.label, places, value, setting.written, key=key, **options)
        return
    if not isinstance(st.session_state.get(key, False), bool):
        st.session_state[key] = bool(value)
    st.toggle(setting.label, bool(value), key=key, **options)


def _in_full(value: float) -> str:
    return np.format_float_positional(value, trim="-")


def _span(setting: Setting, usual: Slider, value: float) -> Slider:
    """The usual span or, once a link has gone outside it, the setting's whole range."""
    widened: set[str] = st.session_state.setdefault("widened sliders", set())
    if not usual.low <= value <= usual.high:
        widened.add(setting.name)
    span = setting if setting.name in widened else usual
    return Slider(setting.check(span.low), setting.check(span.high), usual.step)


def _decimals(setting: Setting, step: float, value: float) -> int:
    """Enough for the slider's steps, and for a value between them."""
    most = 3 if setting.name == "epsilon" else 6  # A decaying ε has no last digit.
    exact = (n for n in range(2, most) if round(step, n) == step and round(value, n) == value)
    return next(exact, most)
