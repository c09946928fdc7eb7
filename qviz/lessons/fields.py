"""A table in a lesson's file, whose keys are taken one by one so that any other is noticed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from qviz.errors import InputError, quoted, unknown
from qviz.settings import Range

_NAMES = {str: "text in quotes", list: "a list", dict: "a table", bool: "true or false"}


class Fields:
    def __init__(self, table: object, where: str) -> None:
        if not isinstance(table, dict):
            raise InputError(f"{where} must be a table, not {quoted(table)}.")
        self._table, self._where, self._known = table, where, list[str]()

    def __contains__(self, key: str) -> bool:
        self._known.append(key)
        return key in self._table

    def take(self, key: str, kind: type = object, default: Any = None) -> Any:
        if key not in self and default is None:
            raise InputError(f"{self._where} has no {key}.")
        if not isinstance(value := self._table.get(key, default), kind):
            raise InputError(f"{key} must be {_NAMES[kind]}, not {quoted(value)}.")
        return value

    def number(self, limits: Range, default: float) -> Any:
        return limits.check(self._table[limits.name]) if limits.name in self else default

    def one_of(self, key: str, names: Collection[str], default: str | None = None) -> str:
        return known(key, self.take(key, str, default), names)

    def some_of(self, key: str, names: Collection[str], default: list[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(known(key, n, names) for n in self.take(key, list, default)))

    def finish(self) -> None:
        for key in self._table:
            known("key", key, dict.fromkeys(self._known))


def known(kind: str, name: object, names: Collection[str]) -> str:
    if not isinstance(name, str) or name not in names:
        raise unknown(kind, name, filter(None, names))
    return name


@contextmanager
def within(part: str) -> Iterator[None]:
    """Begin any error with the part of the file that it is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{part}: {error}") from None
