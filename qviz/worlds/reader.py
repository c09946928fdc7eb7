"""Reads a world from its file or its text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from qviz.errors import InputError, quoted
from qviz.settings import (
    LARGEST_WHOLE,
    OTHER_NAMES,
    SETTINGS,
    WORLD_SETTINGS,
    Range,
    check_settings,
)
from qviz.text_files import check_size, decode, read_bytes
from qviz.toml_errors import read_toml
from qviz.worlds import graph_reader, grid_reader
from qviz.worlds.fields import LONGEST_DESCRIPTION, LONGEST_NAME, Fields, check_keys, clean_text
from qviz.worlds.graph import GraphWorld
from qviz.worlds.pasted import is_code, pasted_map
from qviz.worlds.taxi import TaxiWorld
from qviz.worlds.world import World

FORMAT = 2
LARGEST_FILE = 1_000_000
UNTITLED = "Untitled"

_COMMON_KEYS = ("format", "name", "description", "suggested")
_KEYS_OF = {
    "map": grid_reader.KEYS,
    "graph": graph_reader.KEYS,
    "taxi": ("taxi", *WORLD_SETTINGS),
}
_KEYS = tuple(dict.fromkeys((*_COMMON_KEYS, *(key for keys in _KEYS_OF.values() for key in keys))))
# Code that is pasted with a map often has its own `start` or `actions`, so those prove nothing.
_TELLING_KEYS = (*_COMMON_KEYS, *grid_reader.FORMAT_1_KEYS, "transitions", "r_matrix", "taxi")
# Markdown's fences round a block, and the line that tells Excel a file's separator.
_WRAPPING = re.compile(r"\A\s*(```[a-z]*|sep=[,;\t])(?=[\r\n])|(?<=\n)```\s*\Z")
_TOML_KEY = re.compile(
    r"""^[^\S\n]*(?:([\w"'.-]+)[^\S\n]*=|\[+(tiles|suggested|transitions)\])""", re.MULTILINE
)


def read_world_file(path: Path) -> World:
    data = read_bytes(path, LARGEST_FILE)
    try:
        return decode_world(data, path.stem)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def decode_world(data: bytes, name: str) -> World:
    """The world in the bytes of a file. `name` is used if the file has no name key."""
    return parse_world(decode(data, LARGEST_FILE, "A world"), name)


def parse_world(text: str | Iterable[object], name: str = UNTITLED) -> World:
    """The world in some TOML, a bare map or a list of rows. `name` is its default name."""
    if not isinstance(text, str):
        return _world(Fields({"map": text}), name)
    check_size(text, LARGEST_FILE, "A world")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return _world(_fields(_WRAPPING.sub("", text)), name)


def _fields(text: str) -> Fields:
    """The world's fields. Pasted code can look like TOML, but has no world keys except `map`."""
    keys = {key.strip("\"'") or table for key, table in _TOML_KEY.findall(text)}
    ours = keys.intersection(_TELLING_KEYS)
    if not keys or (not ours and is_code(text)):
        return Fields({"map": text})
    try:
        return Fields(read_toml("This", text), text)
    except InputError:
        if ours == {"map"}:
            with suppress(InputError):
                return Fields({"map": pasted_map(text)})
        raise


def _world(fields: Fields, name: str) -> World:
    format, kind = _format(fields), _kind(fields)
    suggested = check_settings(fields.table("suggested", _KEYS))
    world: World
    if kind == "map":
        world = grid_reader.read_grid_world(fields, format)
    elif format == 1:
        with fields.at("format"):
            raise InputError(f"A {kind} needs format = 2.")
    elif kind == "graph":
        world = GraphWorld("", graph_reader.GraphReader(fields).read())
    else:
        world = _taxi(fields)
    name = clean_text("name", fields.get("name", "")) or clean_text("name", name[:LONGEST_NAME])
    about = clean_text("description", fields.get("description", ""), LONGEST_DESCRIPTION)
    return replace(world, name=name or UNTITLED, description=about, suggested=suggested)


def _format(fields: Fields) -> int | None:
    if "format" not in fields:
        return None
    if (format := Range("format", 1, LARGEST_WHOLE, whole=True).check(fields["format"])) > FORMAT:
        raise InputError(
            f"This world has format {quoted(fields['format'])}, and this qviz reads up to format "
            f"{FORMAT}. A newer format needs a newer qviz."
        )
    return int(format)


def _kind(fields: Fields) -> str:
    """Which kind of world it is, once every key is known to belong in that kind."""
    kind = "graph" if fields.keys() & {"transitions", "r_matrix"} else "map"
    kind = "taxi" if "taxi" in fields else kind
    for key in fields:
        with fields.at(key):
            if (setting := OTHER_NAMES.get(key, key)) in SETTINGS and setting not in WORLD_SETTINGS:
                raise InputError(f"{key} is a setting. Write it as {setting}, under [suggested].")
            own = (*_COMMON_KEYS, *_KEYS_OF[kind])
            if key in _KEYS and key not in own and (kind != "map" or "map" in fields):
                raise InputError(f"A world with a {kind} has no {key}. Its keys: {', '.join(own)}.")
            check_keys("key", {key: None}, _KEYS if key in _KEYS else own)
    return kind


def _taxi(fields: Fields) -> TaxiWorld:
    with fields.at("taxi"):
        if fields["taxi"] is not True:
            raise InputError(f"taxi can only be true, not {quoted(fields['taxi'])}.")
    given = {}
    for name in fields.keys() & WORLD_SETTINGS:
        with fields.at(name):
            given[name] = SETTINGS[name].check(fields[name])
    return TaxiWorld("", **given)
