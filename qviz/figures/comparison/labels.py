"""How contenders are told apart: by name, by colour, and never by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple

from qviz.experiment import Contender, Experiment, Trials
from qviz.figures.colours import DARK, Palette
from qviz.figures.numbers import describe_settings
from qviz.settings import SETTINGS

# Blue and orange first, as everywhere else. None is red, and each has a dash of its own.
_COLOURS = (
    ("#1d5fc2", "#4f9bff"), ("#c4530a", "#f08a32"), ("#8b27e0", "#d9a2ff"), ("#00796f", "#3be3cf"),
    ("#1f2733", "#e9edf3"), ("#9a7b00", "#fcd116"), ("#0a8fc7", "#9bdcff"), ("#7a6a5c", "#b5a595"),
)  # fmt: skip
_DASHES = (
    *("solid", "10px,4px", "3px,3px", "12px,3px,3px,3px"),
    *("18px,5px", "6px,6px", "3px,7px", "8px,3px,2px,3px,2px,3px"),
)
MAIN_SETTINGS = (
    "alpha",
    "learning_rate",
    "gamma",
    "epsilon",
    "epsilon_decay",
    "temperature",
    "policy",
)
MOST_LINES = len(_COLOURS)


class Style(NamedTuple):
    colour: str
    dash: str


def style(index: int, palette: Palette) -> Style:
    return Style(_COLOURS[index % MOST_LINES][palette is DARK], _DASHES[index % MOST_LINES])


def styles(experiment: Experiment, shown: Sequence[Trials], palette: Palette) -> list[Style]:
    """Where algorithms are compared, each keeps its colour in every picture."""
    looks = [style(index, palette) for index in range(len(shown))]
    if len(experiment.algorithms) == 1:
        return looks
    own = [style(experiment.algorithms.index(t.contender.algorithm), palette) for t in shown]
    if len(set(own)) == len(own):
        return own
    return [Style(mine.colour, look.dash) for mine, look in zip(own, looks, strict=True)]


def contender_name(contender: Contender) -> str:
    return ", ".join(filter(None, (contender.algorithm.title, describe_settings(contender.swept))))


def describe(experiment: Experiment) -> str:
    """An experiment's size, and those of the main settings that all its contenders share."""
    settings = experiment.contenders[0].settings._asdict()
    main = [n for n in MAIN_SETTINGS if any(a.uses(n) for a in experiment.algorithms)]
    main = [name for name in main if SETTINGS[name].has_effect(settings)]
    main += [n for n, own in experiment.world.own_settings.items() if settings[n] != own]
    shared = describe_settings({n: settings[n] for n in main if n not in experiment.sweeps})
    first, last = experiment.seeds[0], experiment.seeds[-1]
    seeds = f"seeds {first:,} to {last:,}" if last > first else f"seed {first:,}"
    return f"{experiment.world.name} to episode {experiment.episodes:,}: {seeds}, {shared}."
