"""Reads a map in the ways that people write one: typed, pasted from code, or from a spreadsheet."""

import ast
import csv
import warnings
from collections.abc import Mapping

from qviz.errors import InputError, quoted
from qviz.settings import Range
from qviz.worlds.grid import Tile

LONGEST_SIDE = 100
SIDE = Range("A side of the map", 1, LONGEST_SIDE, whole=True)
SEPARATORS = ",;\t"
DEFAULT_TILES: Mapping[str, Tile] = {
    **dict.fromkeys(".F ", Tile("floor")),
    **dict.fromkeys("#W", Tile("wall")),
    "S": Tile("start"),
    "G": Tile("end", 1.0),
    "H": Tile("end", 0.0),
    "C": Tile("restart", -100.0),
}
AMBIGUOUS = {"X": "a wall or a goal", "T": "a target or a trap", "O": "floor or a hole"}

Lines = dict[int, str]  # By line number, which messages quote.


def read_map(written: object, defined: Mapping[str, Tile]) -> list[list[Tile]]:
    """The rows of tiles in a map. `defined` adds to the default letters or overrides them."""
    legend = _legend(defined)
    separators = "".join(mark for mark in SEPARATORS if mark not in legend)
    lines = _without_margins(_lines(written), separators)
    rows = _split_cells(lines, separators) or _align(lines)

    width = len(next(iter(rows.values())))
    if max(len(rows), *map(len, rows.values())) > LONGEST_SIDE:
        raise InputError(f"A map can have at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns.")
    for number, row in rows.items():
        for letter in row:
            if letter not in legend:
                raise _unknown_letter(letter, number, lines)
        if len(row) != width:
            raise InputError(
                f"Line {number} of the map has {len(row)} cells, but line {min(rows)} has {width}. "
                "Rows must all be the same length."
            )
    tiles = [[legend[letter] for letter in row] for row in rows.values()]
    if not any(tile.kind == "start" for row in tiles for tile in row):
        raise InputError(
            f"The map has no start. Put an S somewhere in lines {min(rows)} to {max(rows)}."
        )
    return tiles


def _legend(defined: Mapping[str, Tile]) -> dict[str, Tile]:
    """Case does not matter, unless both cases of a letter are defined."""
    legend: dict[str, Tile] = {}
    for tiles in (DEFAULT_TILES, defined):
        legend |= {letter.swapcase(): tile for letter, tile in tiles.items()} | dict(tiles)
    return legend


def _lines(written: object) -> Lines:
    if isinstance(written, str) and written.lstrip().startswith("["):
        written = _pasted_list(written)
    if isinstance(written, str):
        return dict(enumerate(written.splitlines(), 1))
    if not isinstance(written, list):
        raise InputError(f"The map must be text or a list of rows, not {quoted(written)}.")
    lines = {}
    for number, row in enumerate(written, 1):
        if not isinstance(row, str | list) or not all(isinstance(cell, str) for cell in row):
            raise InputError(
                f"Line {number} of the map is {quoted(row)}. Write cells as letters: "
                "a number is a wall, floor or the goal, depending on who wrote it."
            )
        lines[number] = "".join(cell or " " for cell in row)
    return lines


def _pasted_list(text: str) -> object:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip())  # Reads literals only; it runs nothing.
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise InputError(
            'The map starts with "[" but is not a list of rows such as ["S.#", "..G"].'
        ) from None


def _without_margins(lines: Lines, separators: str) -> Lines:
    filled = [number for number, line in lines.items() if line.strip(separators + ' "').strip()]
    if not filled:
        raise InputError("The map is empty.")
    return {number: lines[number] for number in range(filled[0], filled[-1] + 1)}


def _split_cells(lines: Lines, separators: str) -> Lines | None:
    """The rows, if commas, semicolons or tabs divide the cells."""
    for separator in separators:
        if not any(separator in line.strip() for line in lines.values()):
            continue
        rows = {}
        for number, line in lines.items():
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise InputError(f"Line {number} of the map cannot be read: {error}.") from None
            for cell in cells:
                if len(cell.strip()) > 1:
                    raise InputError(
                        f"Line {number} of the map has {quoted(cell)} in one cell. A cell holds "
                        "one letter; remove any title or header above the map."
                    )
            rows[number] = "".join(cell.strip() or " " for cell in cells)
        return _without_closing_separator(rows)
    return None


def _without_closing_separator(rows: Lines) -> Lines:
    """Where floor is always written out, a separator after each row does not add a column."""
    trimmed = {number: row[:-1] for number, row in rows.items()}
    cells = set("".join(trimmed.values()).upper())
    closed = all(row.endswith(" ") for row in rows.values())
    return trimmed if closed and " " not in cells and cells & set(".F") else rows


def _align(lines: Lines) -> Lines:
    """The rows, less a shared indent, the spaces after them and any spaces between cells."""
    filled = [line for line in lines.values() if line.strip()]
    indent = min(len(line) - len(line.lstrip()) for line in filled)
    end = max(len(line.rstrip()) for line in filled)
    rows = {number: line[indent:end] for number, line in lines.items()}
    if any(row[1::2].strip() for row in rows.values()):
        return rows
    return {number: row[::2] for number, row in rows.items()}


def _unknown_letter(letter: str, number: int, lines: Lines) -> InputError:
    found = f"Line {number} of the map, {quoted(lines[number].strip())}, has {quoted(letter)}"
    if letter.isdigit():
        found += ", and a digit is a wall, floor or the goal, depending on who wrote it"
    elif letter.upper() in AMBIGUOUS:
        found += f", which could be {AMBIGUOUS[letter.upper()]}"
    else:
        found += ", which is not a tile"
    title = " If that line is a title, remove it." if number == min(lines) else ""
    return InputError(
        f"{found}. Use . for floor, # wall, S start, G goal, H hole and C cliff, "
        f"or define it under [tiles].{title}"
    )
