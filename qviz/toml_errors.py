"""Reads TOML, and says what is wrong with a line of it, since its parser says only where."""

import re
import tomllib
from typing import Any

from qviz.errors import InputError, quoted

_USUAL_MISTAKES = {
    r"\xa0": "Replace its no-break spaces with ordinary ones.",
    r"chance\s*=\s*\d+\s*/\s*\d": 'Put a fraction in quotes, as in chance = "1/3".',
    r"=\s*[“”‘’„]": 'Use straight quotes, as in "text".',
    r"=\s*-?(\.\d+|\d+,\d+|[\d.]+\s*%|\d+\s*/\s*\d+)\s*(#|$)": "Write a number like 0.25.",
    r'"[^"]*\\': "Write a backslash twice, or put the text in 'single quotes'.",
    r"=\s*[−–]\d": "Use a hyphen for a minus sign.",
    r"=\s*(True|False)\b": "Write true and false in lower case.",
    r"=\s*(?!true|false|inf\b|nan\b)[^\W\d][^\"']*$": "Put text in quotes.",
}


def read_toml(what: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _explained(what, text, error) from None


def _explained(what: str, text: str, error: Exception) -> InputError:
    message = f"{what} is not valid TOML: {error}."
    if place := re.search(r"\(at line (\d+), column \d+\)$", str(error)):
        line = text.split("\n")[int(place[1]) - 1].strip(" \t")
        fix = next(
            (fix for mistake, fix in _USUAL_MISTAKES.items() if re.search(mistake, line)), ""
        )
        message += f" That line is {quoted(line, 60)}. {fix}".rstrip()
    return InputError(message)
