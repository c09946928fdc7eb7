"""The widgets that more than one page has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from qviz.settings import Choice, Setting
from qviz.worlds.catalogue import GROUPS
from qviz.worlds.menu import title_of

FEWEST_DECIMALS, MOST_DECIMALS = 2, 6


def world_menu(keys: Sequence[str], value: str, **options: Any) -> None:
    """The world in use is always listed, even if newer ones have pushed it off the menu."""
    keys = keys if value in keys else (*keys, value)
    st.selectbox("World", keys, keys.index(value), title_of, filter_mode=None, **options)


def world_menu_style() -> str:
    groups = [group for group, names in GROUPS.items() for _ in names]
    return grouped_menu_style("World", [*groups, "Your own"])


def grouped_menu_style(label: str, groups: Sequence[str]) -> str:
    """A select box has no groups, so grouped_menu.css puts a heading over the first of each."""
    firsts = {group: groups.index(group) for group in groups}
    return "".join(
        f'[aria-label="{label}"] [data-key="{first}"] {{ --group: "{group}" }}'
        for group, first in firsts.items()
    )


def setting_widget(setting: Setting, value: float, **options: Any) -> None:
    """A menu, a slider or a number field. A slider is stretched to reach a value from a link."""
    options.setdefault("help", setting.help)
    if isinstance(setting, Choice):
        _choice(setting, int(value), **options)
    elif setting.stops:
        slider(replace(setting, stops=tuple(sorted({*setting.stops, value}))), value, **options)
    elif span := setting.slider:
        span = span._replace(low=min(span.low, value), high=max(span.high, value))
        slider(replace(setting, slider=span), value, _decimals(span.step, value), **options)
    else:
        number_field(setting, value, setting.label, **options)


def slider(setting: Setting, value: float, decimals: int = 0, **options: Any) -> None:
    """A slider whose thumb starts as near to `value` as its steps allow."""
    if not setting.slider:
        nearest = min(setting.stops, key=lambda stop: abs(stop - value))
        st.select_slider(setting.label, setting.stops, nearest, _in_full, **options)
        return
    low, high, step = map(setting.check, setting.slider)
    format = "%d" if setting.whole else f"%.{decimals or _decimals(step)}f"
    st.slider(setting.label, low, high, min(max(value, low), high), step, format, **options)


def number_field(setting: Setting, value: float, label: str, **options: Any) -> None:
    low, high = (
        setting.check(end) if np.isfinite(end) else None for end in (setting.low, setting.high)
    )
    usual = 0.001 if setting.stops and not setting.whole else 1
    step = setting.check(setting.slider.step if setting.slider else usual)
    format = "%d" if setting.whole else "%g"
    st.number_input(label, low, high, setting.check(value), step, format, **options)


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


def _decimals(*numbers: float) -> int:
    """Enough to show each of them in full."""
    choices = range(FEWEST_DECIMALS, MOST_DECIMALS)
    return next((n for n in choices if all(round(x, n) == x for x in numbers)), MOST_DECIMALS)
