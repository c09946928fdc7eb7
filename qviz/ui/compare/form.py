"""Where an experiment is chosen: a classic in one click, or one's own in the sidebar."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from qviz.algorithms import ALGORITHMS
from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, OPENING_CLASSIC, ExperimentSpec, classic_with
from qviz.experiment.plan import SEEDS, read_sweep, write_sweep
from qviz.serving.jobs import MOST_SEEDS, MOST_WORK
from qviz.settings import SETTINGS
from qviz.ui.compare.link import EPISODES, MOST_SWEEPS, read_spec
from qviz.ui.compare.state import CompareState, compare_state
from qviz.ui.fields import bind_widget
from qviz.ui.visitor import per_session, visitor_worlds
from qviz.ui.widgets import setting_widget, world_menu
from qviz.worlds import World
from qviz.worlds.menu import is_own

# The results follow these even while they are held.
LIVE = ("alpha", "gamma", "epsilon", "temperature")
LONGEST_SWEEP = 4000  # Characters: enough for as many contenders as the page runs.
WORLD_HELP = "Settings that you have chosen stay. The rest become those that suit the world."
# When another page sends a world, these replace the fields that a classic filled in.
QUICK_EXPERIMENT = {"sweeps": [], "seeds": 10, "episodes": 300}
# Values to start from when a setting is first swept.
SWEEPS = {
    "alpha": "0.1, 0.3, 0.5, 0.7, 0.9",
    "gamma": "0.5, 0.9, 0.99",
    "epsilon": "0, 0.05, 0.1, 0.3",
    "epsilon_decay": "0.9, 0.99, 1",
    "trace_decay": "0, 0.5, 0.9",
    "planning_steps": "0, 5, 50",
    "n_steps": "1, 2, 4, 8, 16",
    "bonus": "0, 0.0001, 0.001, 0.01",
    "threshold": "0, 0.0001, 0.01",
    "policy": "random, optimal",
    "explore": "epsilon-greedy, softmax",
    "temperature": "0.01, 0.1, 1",
    "epsilon_schedule": "multiply, approach, linear, inverse",
    "epsilon_episodes": "20, 100, 500",
    "learning_rate": "0.0001, 0.001, 0.01",
    "replay": "off, on",
    "target_network": "off, on",
    "inputs": "coordinates, one-hot, pixels",
    "slip": "0, 0.1, 0.2, 0.4",
    "step_reward": "-1, -0.1, 0",
    "epsilon_min": "0, 0.05, 0.1",
    "alpha_power": "0, 0.5, 1",
    "max_steps": "20, 100, 1000",
    "initial_q": "0, 1, 5",
}


def _field(name: str) -> dict[str, Any]:
    return {"key": _key(name), "persist_state": "session"}


def _key(name: str) -> str:
    return f"compare {name}"


def _get(name: str) -> Any:
    return st.session_state[_key(name)]


def _put(fields: dict[str, Any]) -> None:
    st.session_state.update({_key(name): value for name, value in fields.items()})


def _chosen() -> dict[str, Any]:
    """The settings that stay when the world changes. The rest are as each world suggests."""
    return per_session("chosen settings", dict)


def forget_chosen_settings() -> None:
    _chosen().clear()


def _fill(spec: ExperimentSpec) -> None:
    sweeps = {name: values for name, values in spec.settings.items() if isinstance(values, list)}
    typed = SWEEPS | {name: write_sweep(name, values, ", ") for name, values in sweeps.items()}
    world = spec.world
    key = world if isinstance(world, str) else visitor_worlds().put(world)
    _put({"world": key, "algorithms": list(spec.algorithms), "sweeps": list(sweeps)})
    _put({"seeds": spec.seeds, "episodes": spec.episodes})
    _put({"as filled": {name: _get(name) for name in QUICK_EXPERIMENT}})
    _put({f"{name} values": text for name, text in typed.items()})
    _chosen().clear()
    _chosen().update({name: value for name, value in spec.settings.items() if name not in sweeps})


def follow_link(query: str) -> None:
    if not compare_state().has_begun:  # If it has begun, another page just chose a world.
        _begin(read_spec(query))


def _begin(spec: ExperimentSpec) -> None:
    """Fill the form, then start. If a rerun interrupts this, `has_begun` is not yet set."""
    _fill(spec)
    state, classic = compare_state(), classic_with(spec)
    measure = CLASSICS[classic].measure if classic else "return"
    state.measure = "" if measure == "return" else measure  # Return is not always the default.
    state.start(spec)
    _put({"followed": _spec()})


def choose_world(key: str) -> None:
    """Fill the form with a world that another page has chosen, and start the experiment."""
    state = compare_state()
    if not state.has_begun:
        _fill(CLASSICS[OPENING_CLASSIC].spec)
    if state.classic or not state.has_begun:
        untouched = [name for name, value in _get("as filled").items() if _get(name) == value]
        _put({name: QUICK_EXPERIMENT[name] for name in untouched})
    _put({"world": key})
    run(state)


def _world() -> World:
    return visitor_worlds().take(_get("world"))


def _settings_in_use() -> list[str]:
    algorithms = [ALGORITHMS[name] for name in _get("algorithms")]
    world, swept = _world(), _get("sweeps")
    now = world.settings_with()._asdict() | _chosen()
    return [
        name
        for name, setting in SETTINGS.items()
        if world.uses(name)
        and any(algorithm.uses(name) for algorithm in algorithms)
        and (setting.has_effect(now) or setting.needs.keys() & swept)
    ]


def _spec(held: Mapping[str, Any] = {}) -> ExperimentSpec:
    """The form as a spec, with only the settings that differ from the world's own."""
    world = _world()
    usual = world.settings_with()._asdict()
    now = usual | _chosen() | dict(held)
    settings = {name: now[name] for name in _settings_in_use() if now[name] != usual[name]}
    settings = {name: value for name, value in settings.items() if name not in _get("sweeps")}
    settings |= {name: read_sweep(name, _get(f"{name} values")) for name in _get("sweeps")}
    named = world if is_own(_get("world")) else _get("world")
    return ExperimentSpec(
        named, tuple(_get("algorithms")), _get("seeds"), _get("episodes"), settings
    )


def run(state: CompareState) -> None:
    try:
        state.start(spec := _spec())
        _put({"followed": spec})
    except InputError as error:
        state.refuse(error)


def follow(state: CompareState, held: Mapping[str, Any]) -> None:
    """If the form has changed, have the results follow it. `held` has any slider still in hand."""
    before, now = st.session_state.get(_key("followed")), None
    try:
        if (now := _spec(held)) != before:
            state.follow(now)
    except InputError as error:
        state.refuse(error)
    _put({"followed": now})  # Only now, since a rerun can cut this short.


def show(state: CompareState) -> dict[str, str]:
    """Draw the form. Returns the keys of the sliders that are read while they are held."""
    worlds = visitor_worlds().keys
    if not state.has_begun:
        _begin(CLASSICS[OPENING_CLASSIC].spec)
    elif st.session_state.get(_key("world")) not in worlds:  # Their world has left the menu.
        _fill(state.latest.spec if state.latest else CLASSICS[OPENING_CLASSIC].spec)
        _put({"followed": _spec()})
    # Run comes first, so that widgets changing size cannot move it during a click.
    st.button("Run", key="run", type="primary", width="stretch")
    world_menu(worlds, _get("world"), help=WORLD_HELP, **_field("world"))
    learners = [name for name, algorithm in ALGORITHMS.items() if not algorithm.plans]
    st.multiselect(
        "Algorithms",
        learners,
        format_func=lambda name: ALGORITHMS[name].title,
        select_all=False,
        **_field("algorithms"),
    )
    sweeps = st.multiselect(
        "Sweep",
        SWEEPS,
        format_func=lambda name: SETTINGS[name].label,
        max_selections=MOST_SWEEPS,
        placeholder="No sweep",
        select_all=False,
        help="Try several values of one setting, or of two for a heatmap.",
        **_field("sweeps"),
    )
    for name in sweeps:
        st.text_input(
            f"Values of {SETTINGS[name].symbol}",
            max_chars=LONGEST_SWEEP,
            **_field(f"{name} values"),
        )
    left, right = st.columns(2, gap="xsmall")
    left.number_input("Seeds", 1, int(SEEDS.high), help=f"Up to {MOST_SEEDS:,}.", **_field("seeds"))
    in_all = f"Up to {MOST_WORK:,} in all, over every seed and contender."
    right.number_input("Episodes", 1, int(EPISODES.high), help=in_all, **_field("episodes"))
    return _show_settings([name for name in _settings_in_use() if name not in sweeps])


def _show_settings(names: list[str]) -> dict[str, str]:
    chosen = _chosen()
    values = _world().settings_with()._asdict() | chosen

    def choose(name: str, value: Any) -> None:
        chosen[name] = value

    def show_setting(name: str) -> str:
        options = bind_widget(_key(name), values[name], partial(choose, name))
        setting_widget(SETTINGS[name], values[name], **options)
        return str(options["key"])

    with st.container():
        keys = {name: show_setting(name) for name in names if name in LIVE}
    with st.expander("More settings"):
        for name in (name for name in names if name not in LIVE):
            show_setting(name)
        st.button("Use the world's settings", "forget", disabled=not chosen, width="stretch")
    return keys


def show_classics(state: CompareState) -> None:
    def choose(name: str | None) -> None:
        if name:
            _begin(CLASSICS[name].spec)

    with st.container(key="classics", horizontal=True, vertical_alignment="center"):
        st.markdown("**Classics**", width="content")
        st.pills(
            "Classics",
            CLASSICS,
            default=state.classic,
            label_visibility="collapsed",
            wrap=True,
            width="stretch",
            **bind_widget("classic", state.classic, choose),
        )
