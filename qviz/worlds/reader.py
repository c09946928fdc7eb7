"""Reads a world from its name, its file or its text. Built-in worlds are files like any other."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import category

from qviz.errors import InputError, quoted, unknown
from qviz.settings import LARGEST_WHOLE, OTHER_NAMES, SETTINGS, Range, check_settings
from qviz.text_files import check_size, decode, read_bytes
from qviz.toml_errors import toml_error
from qviz.worlds.from_gymnasium import PREFIX, gym_world
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.maps import LONGEST_SIDE, read_map
from qviz.worlds.pasted import is_code, pasted_map
from qviz.worlds.world import GridWorld, World

FORMAT = 1
LARGEST_FILE = 1_000_000
LARGEST_REWARD = 1_000_000_000
LONGEST_NAME, LONGEST_DESCRIPTION = 100, 2000
DEFAULT_WORLD = "starter"
UNTITLED = "Untitled"
UNSAFE = ("Cc", "Cs")  # Unicode categories: control characters and surrogates.

_FOLDER = Path(__file__).parent / "builtin"
BUILT_IN = tuple(
    sorted((file.stem for file in _FOLDER.glob("*.toml")), key=lambda n: (n != DEFAULT_WORLD, n))
)

NUMBERS = (
    Range("step_reward", -LARGEST_REWARD, LARGEST_REWARD),
    Range("step_noise", 0, LARGEST_REWARD),
    Range("slip", 0, 1),
)
WIND = Range("wind", 0, LONGEST_SIDE, whole=True)
_KEYS = (
    *("format", "name", "description", "map", "wind", "tiles", "suggested"),
    *(number.name for number in NUMBERS),
)
_OTHER_KEYS = {
    **dict.fromkeys(("maze", "grid", "desc", "layout", "board", "rows"), "map"),
    **dict.fromkeys(("living_reward", "step_cost", "step_penalty"), "step_reward"),
    **dict.fromkeys(("noise", "is_slippery"), "slip"),
    **{"title": "name", "settings": "suggested", "legend": "tiles"},
}
# Markdown's fences round a block, and the line that tells Excel a file's separator.
_WRAPPING = re.compile(r"\A\s*(```[a-z]*|sep=[,;\t])(?=[\r\n])|(?<=\n)```\s*\Z")
_TOML_KEY = re.compile(r"""^[^\S\n]*(?:([\w"'.-]+)[^\S\n]*=|\[(tiles|suggested)\])""", re.MULTILINE)

WorldLike = World | str | os.PathLike[str]


def load_world(world: WorldLike) -> World:
    """The world with this built-in name, in this file, or from Gymnasium as "gym:ID"."""
    if isinstance(world, World):
        return world
    if not isinstance(world, str | os.PathLike):
        raise unknown("world", world, BUILT_IN)
    if isinstance(world, str) and world.startswith(PREFIX):
        return gym_world(world)
    return built_in(str(world)) if world in BUILT_IN else _read_file(Path(world))


@cache
def built_in(name: str) -> GridWorld:
    return _read_file(_FOLDER / f"{name}.toml")


def _read_file(path: Path) -> GridWorld:
    if not os.path.lexists(path):
        raise unknown("world or file", str(path), BUILT_IN)
    data = read_bytes(path, LARGEST_FILE)
    try:
        return decode_world(data, path.stem)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def decode_world(data: bytes, name: str) -> GridWorld:
    """The world in the bytes of a file. `name` is used if the file has no name key."""
    return parse_world(decode(data, LARGEST_FILE, "A world"), name)


def parse_world(text: str | Iterable[object], name: str = UNTITLED) -> GridWorld:
    """The world in some TOML, a bare map or a list of rows. `name` is its default name."""
    if not isinstance(text, str):
        return _world({"map": text}, name)
    check_size(text, LARGEST_FILE, "A world")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return _world(_fields(_WRAPPING.sub("", text)), name)


def _fields(text: str) -> Mapping[str, Any]:
    """The world's fields. Pasted code can look like TOML, but has no world keys except `map`."""
    keys = {key.strip("\"'") or table for key, table in _TOML_KEY.findall(text)}
    ours = keys.intersection(_KEYS)
    if not keys or (not ours and is_code(text)):
        return {"map": text}
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if ours == {"map"}:
            with suppress(InputError):
                return {"map": pasted_map(text)}
        raise toml_error("This", text, error) from None


def _world(fields: Mapping[str, Any], name: str) -> GridWorld:
    if Range("format", 1, LARGEST_WHOLE, whole=True).check(fields.get("format", FORMAT)) > FORMAT:
        raise InputError(
            f"This world has format {quoted(fields['format'])}, and this qviz reads format "
            f"{FORMAT}. A newer format needs a newer qviz."
        )
    for key in fields:
        if (setting := OTHER_NAMES.get(key, key)) in SETTINGS:
            raise InputError(f"{key} is a setting. Write it as {setting}, under [suggested].")
    _check_keys("key", fields, _KEYS)
    defined = {letter: _tile(letter, spec) for letter, spec in _table(fields, "tiles").items()}
    suggested = check_settings(_table(fields, "suggested"))
    if "map" not in fields:
        raise InputError("This world has no map.")
    rows = read_map(fields["map"], defined)
    grid = Grid(
        width=len(rows[0]),
        tiles=tuple(tile for row in rows for tile in row),
        wind=check_wind(fields.get("wind"), len(rows[0])),
        **{number.name: number.check(fields.get(number.name, 0)) for number in NUMBERS},
    )
    name = clean_text("name", fields.get("name", "")) or clean_text("name", name[:LONGEST_NAME])
    description = clean_text("description", fields.get("description", ""))
    return GridWorld(name or UNTITLED, grid, description, suggested)


def _check_keys(kind: str, table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown(kind, key, known, _OTHER_KEYS)


def _table(fields: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    table = fields.get(key, {})
    if not isinstance(table, dict):
        raise InputError(f"{key} must be a table, written [{key}], not {quoted(table)}.")
    for misplaced in table.keys() & _KEYS:
        raise InputError(f"{misplaced} is under [{key}]. Move it above that line.")
    return table


def clean_text(key: str, text: object) -> str:
    """A name or a description, on one line."""
    if not isinstance(text, str):
        raise InputError(f"{key} must be text in quotes, not {quoted(text)}.")
    if len(text) > (most := LONGEST_NAME if key == "name" else LONGEST_DESCRIPTION):
        raise InputError(f"{key} can have at most {most:,} characters.")
    # Remove control characters, which a terminal would run as escape sequences.
    return " ".join("".join(c for c in text if c.isspace() or category(c) not in UNSAFE).split())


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


def check_wind(wind: object, width: int) -> tuple[int, ...]:
    if wind is None:
        return (0,) * width
    if not isinstance(wind, list) or len(wind) != width:
        raise InputError(f"wind must be a list of {width} numbers, one for each column.")
    return tuple(map(WIND.check, wind))
