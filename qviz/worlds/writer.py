"""Writes a world as the TOML that reads back as the very same world."""

import json
from collections.abc import Iterator
from itertools import chain, count

from qviz.worlds.grid import Grid, Tile
from qviz.worlds.maps import DEFAULT_TILES
from qviz.worlds.reader import FORMAT, NUMBERS
from qviz.worlds.world import World

# Each kind of tile's preferred letter, then spare letters that have no usual meaning.
LETTERS = {
    **{"floor": ".", "wall": "#", "start": "S", "goal": "G", "pit": "H", "hole": "H"},
    **{"cliff": "C", "portal": "P", "reward": "R", "exit": "E"},
}
SPARE_LETTERS = "ABDIJKLMNQUVYZ"
MORE_SPARES = 0x4E00  # Twenty thousand characters that have no upper or lower case.


def world_text(world: World) -> str:
    grid, letters = world.grid, _letters(world.grid)
    lines = [f"format = {FORMAT}", f"name = {_quoted(world.name)}"]
    if world.description:
        lines.append(f"description = {_quoted(world.description)}")
    for name in (number.name for number in NUMBERS):
        if getattr(grid, name):
            lines.append(f"{name} = {_number(getattr(grid, name))}")
    if any(grid.wind):
        lines.append(f"wind = {list(grid.wind)}")
    lines += ['map = """', *("".join(map(letters.__getitem__, row)) for row in grid.rows), '"""']

    special = {letter: tile for tile, letter in letters.items() if letter not in ".#S"}
    if special:
        lines += ["", "[tiles]", *map(_definition, special, special.values())]
    if world.suggested:
        lines += ["", "[suggested]"]
        lines += [f"{name} = {_number(value)}" for name, value in world.suggested.items()]
    return "\n".join(lines) + "\n"


def _letters(grid: Grid) -> dict[Tile, str]:
    spares: Iterator[str] = chain(SPARE_LETTERS, map(chr, count(MORE_SPARES)))
    places = {tile: state for state, tile in enumerate(grid.tiles)}
    letters: dict[Tile, str] = {}
    taken = set()
    # Default tiles choose first, so that they keep their usual letters.
    for tile in sorted(places, key=lambda tile: (tile not in DEFAULT_TILES.values(), tile)):
        wanted = LETTERS[grid.name(places[tile])]
        letters[tile] = next(spares) if wanted in taken else wanted
        taken.add(wanted)
    return letters


def _definition(letter: str, tile: Tile) -> str:
    then = "" if tile.kind == "reward" else f', then = "{tile.kind}"'
    key = letter if letter.isascii() else _quoted(letter)
    return f"{key} = {{ reward = {_number(tile.reward)}{then} }}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too.


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")
