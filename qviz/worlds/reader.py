"""Reads a world from its name, its file or its text. Built-in worlds are files like any other."""

import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from qviz.errors import InputError, quoted, unknown
from qviz.settings import LARGEST_WHOLE, Range, check_settings
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.maps import LONGEST_SIDE, read_map
from qviz.worlds.world import World

FORMAT = 1
LARGEST_FILE = 1_000_000
LARGEST_REWARD = 1_000_000_000
DEFAULT_WORLD = "starter"

_FOLDER = Path(__file__).parent / "builtin"
BUILT_IN = tuple(
    sorted((file.stem for file in _FOLDER.glob("*.toml")), key=lambda n: (n != DEFAULT_WORLD, n))
)

_NUMBERS = (
    Range("step_reward", -LARGEST_REWARD, LARGEST_REWARD),
    Range("step_noise", 0, LARGEST_REWARD),
    Range("slip", 0, 1),
)
_KEYS = (
    *("format", "name", "description", "map", "wind", "tiles", "suggested"),
    *(number.name for number in _NUMBERS),
)
_TOML_ASSIGNMENT = re.compile(r"""^[ \t]*[\w"'.-]+[ \t]*=""", re.MULTILINE)

WorldLike = World | str | os.PathLike[str]


def load_world(world: WorldLike) -> World:
    """The world with this built-in name, or in this file."""
    if isinstance(world, World):
        return world
    if not isinstance(world, str | os.PathLike):
        raise unknown("world", world, BUILT_IN)
    return _built_in(str(world)) if world in BUILT_IN else _read_file(Path(world))


@cache
def _built_in(name: str) -> World:
    return _read_file(_FOLDER / f"{name}.toml")


def _read_file(path: Path) -> World:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise unknown("world or file", str(path), BUILT_IN) from None
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path))}: {error.strerror}.") from None
    try:
        _check_size(data)
        return parse_world(data.decode(json.detect_encoding(data)), name=path.stem)
    except UnicodeDecodeError:
        raise InputError(f"{path}: This is not UTF-8 text. Save it as UTF-8.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_world(text: str, name: str = "Untitled") -> World:
    """The world in some TOML or a bare map. `name` serves if the text gives none."""
    _check_size(text)
    text = text.removeprefix("\ufeff")
    if not _TOML_ASSIGNMENT.search(text):
        return _world({"map": text}, name)
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None
    return _world(fields, name)


def _check_size(content: str | bytes) -> None:
    if len(content) > LARGEST_FILE:
        raise InputError(f"A world can be at most {LARGEST_FILE // 1_000_000} MB.")


def _world(fields: Mapping[str, Any], name: str) -> World:
    if Range("format", 1, LARGEST_WHOLE, whole=True).check(fields.get("format", FORMAT)) > FORMAT:
        raise InputError(
            f"This world has format {quoted(fields['format'])}, and this qviz reads format "
            f"{FORMAT}. A newer format needs a newer qviz."
        )
    _check_keys("key", fields, _KEYS)
    defined = {letter: _tile(letter, spec) for letter, spec in _table(fields, "tiles").items()}
    suggested = check_settings(_table(fields, "suggested"))
    if "map" not in fields:
        raise InputError("This world has no map.")
    rows = read_map(fields["map"], defined)
    grid = Grid(
        width=len(rows[0]),
        tiles=tuple(tile for row in rows for tile in row),
        wind=_wind(fields.get("wind"), len(rows[0])),
        **{number.name: number.check(fields.get(number.name, 0)) for number in _NUMBERS},
    )
    return World(_text(fields, "name") or name, grid, _text(fields, "description"), suggested)


def _check_keys(kind: str, table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown(kind, key, known)


def _table(fields: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    table = fields.get(key, {})
    if not isinstance(table, dict):
        raise InputError(f"{key} must be a table, written [{key}], not {quoted(table)}.")
    for misplaced in table.keys() & _KEYS:
        raise InputError(f"{misplaced} is under [{key}]. Move it above that line.")
    return table


def _text(fields: Mapping[str, Any], key: str) -> str:
    text = fields.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"{key} must be text in quotes, not {quoted(text)}.")
    # Control characters would let a name give orders to a terminal.
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _tile(letter: str, spec: Any) -> Tile:
    if len(letter) != 1:
        raise InputError(f"A tile is named by one character, not {quoted(letter)}.")
    if spec in ("floor", "wall", "start"):
        return Tile(spec)
    if not isinstance(spec, dict):
        raise InputError(
            f'Tile {letter} must be "floor", "wall", "start" or a table such as '
            f'{{ reward = 1, then = "end" }}, not {quoted(spec)}.'
        )
    _check_keys(f"key of tile {letter},", spec, ("reward", "then"))
    endings = ("end", "restart", "exit")
    if "then" in spec and spec["then"] not in endings:
        raise unknown(f'"then" of tile {letter},', spec["then"], endings)
    reward = Range(f"The reward of tile {letter}", -LARGEST_REWARD, LARGEST_REWARD)
    return Tile(spec.get("then", "reward"), reward.check(spec.get("reward", 0)))


def _wind(wind: object, width: int) -> tuple[int, ...]:
    if wind is None:
        return (0,) * width
    if not isinstance(wind, list) or len(wind) != width:
        raise InputError(f"wind must be a list of {width} numbers, one for each column.")
    return tuple(map(Range("wind", 0, LONGEST_SIDE, whole=True).check, wind))
