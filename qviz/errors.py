"""The one error that means "the input was wrong", as opposed to "qviz has a bug"."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to whoever typed it."""


def quoted(value: object, most: int = 40) -> str:
    """A user's value, short enough to repeat back in a message."""
    text = repr(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest fix."""
    choices = list(known)
    close = get_close_matches(str(name)[:40].lower(), choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"Unknown {kind} {quoted(name)}.{hint} Choose from: {', '.join(choices)}.")
