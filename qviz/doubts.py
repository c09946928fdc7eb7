"""Settings that are allowed, but are probably not what was meant."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from qviz.errors import InputWarning
from qviz.settings import SETTINGS

LARGEST_DECAY_RATE = 0.1  # Tutorials give the share of ε that goes, and qviz the share that stays.
SMALLEST_LIKELY_ALPHA = 0.05
NOT_FOR_A_TABLE = "learning_rate is a network's step size, and does nothing for a table. Use alpha."


def doubts(suggested: Mapping[str, float], given: Mapping[str, float], tabular: bool) -> list[str]:
    """A sentence or two about each such setting, whether from the world or from the user."""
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
    """Giving every setting, as when copying another run's, is no claim that each is used."""
    idle = [name for name in given if name not in used and len(given) < len(SETTINGS)]
    hint = {"alpha": " A network's step size is learning_rate."}
    return [f"{name} does nothing for {' or '.join(titles)}.{hint.get(name, '')}" for name in idle]


def warn_of(found: Iterable[str]) -> None:
    """Warn whoever called the function that calls this."""
    for doubt in found:
        warnings.warn(doubt, InputWarning, stacklevel=3)
