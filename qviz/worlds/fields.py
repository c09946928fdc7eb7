"""The fields of a world's file, and the line that each is on."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any
from unicodedata import category

from qviz.errors import InputError, quoted, unknown
from qviz.settings import OTHER_NAMES

LONGEST_NAME, LONGEST_DESCRIPTION = 100, 2000
UNSAFE = ("Cc", "Cs")  # Unicode categories: control characters and surrogates.
OTHER_KEYS = {
    **OTHER_NAMES,
    **dict.fromkeys(("maze", "grid", "desc", "layout", "board", "rows"), "map"),
    **dict.fromkeys(("probability", "prob", "p"), "chance"),
    **dict.fromkeys(("terminal", "terminals", "goal", "done"), "ends"),
    **{"title": "name", "settings": "suggested", "legend": "tiles", "r": "r_matrix"},
    **{"state": "from", "next_state": "to", "edges": "transitions", "positions": "places"},
}
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*''',
    re.DOTALL,
)


class Fields(dict[str, Any]):
    """tomllib keeps no positions, so a field's line is looked up once it is found to be wrong."""

    def __init__(self, values: Mapping[str, Any], text: str = "") -> None:
        super().__init__(values)
        self._text = text

    @contextmanager
    def at(self, key: str, within: str | int | None = None) -> Iterator[None]:
        """Begin any error with the line of a field, or of one of its keys or items."""
        try:
            yield
        except InputError as error:
            line = self._line_of(key, within)
            raise InputError(f"Line {line}: {error}" if line else str(error)) from None

    def table(self, key: str, misplaced: Collection[str] = ()) -> Mapping[str, Any]:
        table = self.get(key, {})
        with self.at(key):
            if not isinstance(table, dict):
                raise InputError(f"{key} must be a table, written [{key}], not {quoted(table)}.")
        for name in table.keys() & misplaced:
            with self.at(key, name):
                raise InputError(f"{name} is under [{key}]. Move it above that line.")
        return table

    def items_of(self, key: str, kind: type, example: str) -> list[Any]:
        """A list of tables or of lists."""
        with self.at(key):
            if not isinstance(items := self.get(key, []), list):
                raise InputError(f"{key} must be a list, such as {example}, not {quoted(items)}.")
        for index, item in enumerate(items):
            if not isinstance(item, kind):
                with self.at(key, index):
                    raise InputError(f"{key} must be written like {example}, not {quoted(item)}.")
        return items

    def _line_of(self, key: str, within: str | int | None) -> int | None:
        text = _STRING_OR_COMMENT.sub(lambda m: re.sub(r"[][{}=]", " ", m[0]), self._text)
        name = rf"""["']?{re.escape(key)}["']?"""
        if not (
            field := re.search(rf"^[ \t]*(\[+[ \t]*{name}[ \t]*\]|{name}[ \t]*[=.])", text, re.M)
        ):
            return None
        if isinstance(within, str):
            inner = re.compile(rf"""(?<![\w-])["']?{re.escape(within)}["']?[ \t]*(=|\.|\])""")
            found = (match.start() for match in inner.finditer(text, field.end()))
        elif "[" in field[0]:
            headings = re.finditer(rf"\[\[[ \t]*{name}[ \t]*\]\]", text)
            found = (match.start() for match in islice(headings, within or 0, None))
        else:
            found = (at for at in islice(_items(text, field.end()), within or 0, None))
        position = field.start() if within is None else next(found, field.start())
        return text.count("\n", 0, position) + 1


def _items(text: str, start: int) -> Iterator[int]:
    """Where each table or list begins, in the list that follows `start`."""
    depth = 0
    for bracket in re.compile(r"[][{}]").finditer(text, start):
        depth += 1 if bracket[0] in "[{" else -1
        if depth == 2 and bracket[0] in "[{":
            yield bracket.start()
        if depth == 0:
            return


def check_keys(kind: str, table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown(kind, key, known, OTHER_KEYS)


def clean_text(key: str, text: object, most: int = LONGEST_NAME) -> str:
    """A name or a description, on one line."""
    if not isinstance(text, str):
        raise InputError(f"{key} must be text in quotes, not {quoted(text)}.")
    if len(text) > most:
        raise InputError(f"{key} can have at most {most:,} characters.")
    # Remove control characters, which a terminal would run as escape sequences.
    return " ".join("".join(c for c in text if c.isspace() or category(c) not in UNSAFE).split())


def check_switch(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, not {quoted(value)}.")
    return value
