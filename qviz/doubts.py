"""Settings that are allowed, but are probably not what was meant."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from qviz.errors import InputWarning
from qviz.rl.settings import Settings
from qviz.settings import SETTINGS

# Some tutorials mean by "decay" the share of ε that is lost, but qviz means the share that is kept.
# A value this low was probably meant their way.
LARGEST_DECAY_RATE = 0.1
SMALLEST_LIKELY_ALPHA = 0.05
NOT_FOR_A_TABLE = "learning_rate is a network's step size, and does nothing for a table. Use alpha."


def doubts(suggested: Mapping[str, float], given: Mapping[str, float], tabular: bool) -> list[str]:
    """A warning for each suspicious setting, whether the world or the user chose it."""
    found, chosen = [], {**suggested, **given}
    if 0 < (decay := chosen.get("epsilon_decay", 1)) <= LARGEST_DECAY_RATE:
        kept = Decimal(f"{decay:g}")
        found.append(
            f"epsilon_decay multiplies ε after each episode, so {decay:g} keeps only "
            f"{100 * decay:g}% of it. {1 - kept} is probably meant."
        )
    rate = suggested.get("learning_rate", 0)
    if tabular and "learning_rate" in given:
        found.append(NOT_FOR_A_TABLE)
    elif tabular and "alpha" not in chosen and rate >= SMALLEST_LIKELY_ALPHA:
        found.append(f"The world suggests learning_rate {rate:g}. {NOT_FOR_A_TABLE}")
    return found


def unused(given: Collection[str], used: Collection[str], titles: Collection[str]) -> list[str]:
    """A warning for each given setting that the algorithms ignore.

    There are none if every setting is given, as when copying the settings of another run.
    """
    idle = [name for name in given if name not in used and len(given) < len(SETTINGS)]
    hint = {"alpha": " A network's step size is learning_rate."}
    return [f"{name} does nothing for {' or '.join(titles)}.{hint.get(name, '')}" for name in idle]


def without_effect(given: Collection[str], tried: Collection[Settings]) -> list[str]:
    """A warning for each given setting that another setting switches off, in all that are tried."""
    found = []
    for setting in (SETTINGS[name] for name in given if len(given) < len(SETTINGS)):
        if not any(setting.has_effect(settings._asdict()) for settings in tried):
            needs = (f"{name} is {' or '.join(words)}" for name, words in setting.needs.items())
            found.append(f"{setting.name} does nothing unless {' and '.join(needs)}.")
    return found


def warn_of(found: Iterable[str]) -> None:
    """Issue each warning, attributed to the line that called qviz's public function."""
    for doubt in found:
        warnings.warn(doubt, InputWarning, stacklevel=3)
