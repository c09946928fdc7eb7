"""Reads a player's JSON as a request. Nothing from a browser is trusted until it is checked here.

A validation library would do this, but the good ones are compiled, and a Lab needs only NumPy.
"""

from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from qviz.errors import InputError, quoted, unknown
from qviz.lab.commands import Command, Request
from qviz.settings import LARGEST_WHOLE, Range

COMMANDS = {command.__name__.lower(): command for command in get_args(Command)}

Read = TypeVar("Read")


def read_request(sent: object) -> Request:
    return read_as(Request, sent)


def read_as(kind: type[Read], sent: object) -> Read:
    """A dataclass, from the JSON object that has its fields."""
    read: Read = _read(kind, sent, "A request")
    return read


def _read(kind: Any, sent: Any, name: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return sent
    if kind == Command:
        given = _read(dict[str, Any], sent, name)
        if (called := str(given.pop("name", None))) not in COMMANDS:
            raise unknown("command", called, COMMANDS)
        return _read(COMMANDS[called], given, called)
    if is_dataclass(kind):
        return _read_fields(kind, _read(dict[str, Any], sent, name))
    if origin in (Union, UnionType) and NoneType in arguments:
        return None if sent is None else _read(arguments[0], sent, name)
    if origin is Annotated:
        return arguments[1].check(sent)
    if kind is int:
        return Range(name, 0, LARGEST_WHOLE, whole=True).check(sent)
    if not isinstance(sent, origin or kind):
        raise InputError(f"{name} must be a {(origin or kind).__name__}, not {quoted(sent)}.")
    if origin is list:
        return [_read(arguments[0], item, name) for item in sent]
    return dict(sent) if origin is dict else sent


def _read_fields(kind: Any, given: dict[str, Any]) -> Any:
    kinds = {field.name: field.type for field in fields(kind)}
    for name in given.keys() - kinds.keys():
        raise unknown("field", name, kinds)
    if kind is Request and "command" not in given:
        raise InputError("A request must have a command.")
    return kind(**{name: _read(kinds[name], sent, name) for name, sent in given.items()})
