"""What tells two learners apart: their names, and the terms of their updates that differ."""

from collections.abc import Sequence

from qviz.figures.numbers import describe_settings
from qviz.run import Run
from qviz.settings import EXPLORATION, SETTINGS

MOST_SETTINGS_NAMED = 2
# The term that each setting shows itself in. "choice" is the way that a move is chosen.
TERMS = {
    **dict.fromkeys(("alpha", "alpha_power"), "alpha"),
    **dict.fromkeys((*EXPLORATION, "policy"), "choice"),
    "gamma": "gamma",
}


def differing_settings(runs: Sequence[Run]) -> list[str]:
    """Those in force that differ, and that both algorithms use."""
    first, second = runs[0], runs[-1]
    pairs = zip(first.settings._fields, first.settings, second.settings, strict=True)
    names = {name for name, one, other in pairs if one != other}
    return [n for n in SETTINGS if n in names and all(run.algorithm.uses(n) for run in runs)]


def learner_names(runs: Sequence[Run]) -> list[str]:
    """Such as "Q-learning" and "SARSA", or "SARSA, α 0.5" and "SARSA, α 0.1"."""
    differing, names = differing_settings(runs), []
    more = ["…"] if len(differing) > MOST_SETTINGS_NAMED else []
    for run in runs:
        named = {name: getattr(run.settings, name) for name in differing[:MOST_SETTINGS_NAMED]}
        names.append(
            ", ".join(filter(None, [run.algorithm.title, describe_settings(named), *more]))
        )
    if len(set(names)) < len(names):
        return [f"{name} ({place})" for name, place in zip(names, ("first", "second"), strict=True)]
    return names


def differing_terms(runs: Sequence[Run]) -> frozenset[str]:
    terms = {TERMS[name] for name in differing_settings(runs) if name in TERMS}
    if any(run.algorithm.plans for run in runs):
        terms.add("sample")
    elif len(set(map(_source_of_next_value, runs))) > 1:
        terms.add("next_value")
    return frozenset(terms)


def _source_of_next_value(run: Run) -> tuple[str, bool]:
    is_from_a_copy = run.algorithm.uses("target_network") and bool(run.settings.target_network)
    return run.algorithm.captions.next_symbol, is_from_a_copy
