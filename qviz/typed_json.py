"""JSON as dataclasses, and back. Nothing from a browser or a file is trusted until it is read here.

A validation library would do this, but the good ones are compiled, and a Lab needs only NumPy.
"""

from dataclasses import MISSING, Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from qviz.errors import InputError, quoted, unknown
from qviz.settings import LARGEST_WHOLE, Range

Read = TypeVar("Read")


def read_as(kind: type[Read], sent: object, what: str = "A request") -> Read:
    """A dataclass, from the JSON object that has its fields."""
    read: Read = _read(kind, sent, what)
    return read


def as_plain(value: Any) -> Any:
    """What `read_as` reads. A field that has its default is left out."""
    if is_dataclass(value):
        own = (each for each in fields(value) if getattr(value, each.name) != _default(each))
        return {each.name: as_plain(getattr(value, each.name)) for each in own}
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items()}
    return [*map(as_plain, value)] if isinstance(value, list | tuple) else value


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _read(kind: Any, sent: Any, name: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return sent
    if is_dataclass(kind):
        return _read_fields(kind, _read(dict[str, Any], sent, name), name)
    if origin in (Union, UnionType) and NoneType in arguments:
        return None if sent is None else _read(arguments[0], sent, name)
    if origin is UnionType:  # One of some dataclasses, which the object names in lower case.
        kinds, given = {k.__name__.lower(): k for k in arguments}, _read(dict, sent, name)
        if (called := str(given.pop("name", None))) not in kinds:
            raise unknown(name, called, kinds)
        return _read(kinds[called], given, called)
    if origin is Annotated:
        return arguments[1].check(sent)
    if kind in (int, float):
        return (Range(name, 0, LARGEST_WHOLE, True) if kind is int else Range(name)).check(sent)
    written = list if origin is tuple else origin or kind
    if not isinstance(sent, written):
        raise InputError(f"{name} must be a {written.__name__}, not {quoted(sent)}.")
    if written is list:
        return origin(_read(arguments[0], item, name) for item in sent)
    return dict(sent) if written is dict else sent


def _read_fields(kind: Any, given: dict[str, Any], what: str) -> Any:
    known = {field.name: field for field in fields(kind)}
    for name in given.keys() - known.keys():
        raise unknown("field", name, known)
    for name in known.keys() - given.keys():
        if _default(known[name]) is MISSING:
            raise InputError(f"{what} must have a {name}.")
    return kind(**{name: _read(known[name].type, sent, name) for name, sent in given.items()})
