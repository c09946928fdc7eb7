"""The one error that means "the input was wrong", as opposed to "qviz has a bug"."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to whoever typed it."""


class InputWarning(UserWarning):
    """Input that is allowed, and is used as it stands, but is probably not what was meant."""


def quoted(value: object, most: int = 40) -> str:
    """A user's value, short enough to repeat back in a message."""
    text = repr(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def likeliest(name: object, known: Iterable[str], other_names: Mapping[str, str] = {}) -> str:
    """The known name that was probably meant, or "". `other_names` maps synonyms to names."""
    spellings = {choice: choice for choice in known}
    spellings |= {other: meant for other, meant in other_names.items() if meant in spellings}
    close = get_close_matches(str(name)[:40].lower(), spellings, n=1)
    return spellings[close[0]] if close else ""


def unknown(
    kind: str, name: object, known: Iterable[str], other_names: Mapping[str, str] = {}
) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest fix."""
    choices = list(known)
    hint = f" Did you mean {meant}?" if (meant := likeliest(name, choices, other_names)) else ""
    return InputError(f"Unknown {kind} {quoted(name)}.{hint} Choose from: {', '.join(choices)}.")
