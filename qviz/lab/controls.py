"""What a Lab's controls offer and say, for Streamlit's sidebar and for the plain ones alike."""

import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from math import isfinite

from qviz.algorithms.algorithm import Algorithm
from qviz.figures.canvas import Json
from qviz.rl.rule import Rule
from qviz.saved.link import pack_world
from qviz.settings import SETTINGS, Choice, Setting
from qviz.worlds import World
from qviz.worlds.named import group_of, name_of

UP_FRONT = (
    *("alpha", "learning_rate", "gamma", "epsilon", "epsilon_decay", "epsilon_episodes"),
    *("temperature", "policy", "tolerance", "n_steps", "trace_decay", "planning_steps", "bonus"),
    *("threshold", "replay", "target_network"),
)
WORLD_HELP = "Starts a new run, with the settings that suit that world."
RELEARN_HELP = (
    "What if it had been like this all along? Each change learns the run again from its start, to "
    "the same episode. The run as it was stays on the chart in grey."
)


def help_for(setting: Setting) -> str:
    return setting.help + (" Changing it starts a new run." if setting.restarts else "")


def field_label(setting: Setting) -> str:
    """Of a slider's number field. ε's slider follows its decay, but a field must hold still."""
    return "ε, as last set" if setting.name == "epsilon" else setting.symbol


@cache
def source_of(algorithm: Algorithm) -> str:
    if algorithm.captions.source:
        return algorithm.captions.source()
    assert isinstance(algorithm.rule, Rule)
    return inspect.getsource(algorithm.rule.update)


def describe_world(world: World) -> Json:
    about = {"key": name_of(world) or "", "name": world.name, "description": world.description}
    return about | {"unused": [name for name in SETTINGS if not world.uses(name)]}


def declare_controls(worlds: Mapping[str, World], algorithms: Iterable[Algorithm]) -> Json:
    """The Declared of qviz/player/controls/controls.js."""
    in_order = dict.fromkeys((*UP_FRONT, *SETTINGS))
    return {
        "worlds": [
            {
                "key": key,
                "name": world.name,
                "group": group_of(key, world),
                "packed": pack_world(world),
            }
            for key, world in worlds.items()
        ],
        "algorithms": list(map(_declare_algorithm, algorithms)),
        "settings": [_declare_setting(SETTINGS[name]) for name in in_order],
        "help": {"world": WORLD_HELP, "relearn": RELEARN_HELP},
    }


def _declare_algorithm(algorithm: Algorithm) -> Json:
    return {
        "name": algorithm.name,
        "title": algorithm.title,
        "family": algorithm.family,
        "summary": algorithm.summary,
        "source": source_of(algorithm),
        "uses": list(filter(algorithm.uses, SETTINGS)),
    }


def _declare_setting(setting: Setting) -> Json:
    bounds = {"min": setting.low, "max": setting.high}
    return {
        "name": setting.name,
        "label": setting.label,
        "fieldLabel": field_label(setting),
        "help": help_for(setting),
        "isUpFront": setting.name in UP_FRONT,
        "bounds": {end: number for end, number in bounds.items() if isfinite(number)},
        "isWhole": setting.whole,
        "slider": setting.slider._asdict() if setting.slider else None,
        "needs": {
            name: [SETTINGS[name].check(word) for word in words]
            for name, words in setting.needs.items()
        },
        "stops": setting.stops,
        "words": setting.words if isinstance(setting, Choice) else (),
    }
