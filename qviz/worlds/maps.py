"""Reads a map in the ways that people write one: typed, pasted from code, or from a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping
from numbers import Real
from unicodedata import normalize

from qviz.errors import InputError, quoted
from qviz.settings import Range
from qviz.worlds.blanks import Lines, without_empty_ends, without_margins, without_padding
from qviz.worlds.grid import Tile
from qviz.worlds.pasted import MARKS, is_code, pasted_map

LONGEST_SIDE = 100
SIDE = Range("A side of the map", 1, LONGEST_SIDE, whole=True)
SEPARATORS = ",;\t"
DEFAULT_TILES: Mapping[str, Tile] = {
    **dict.fromkeys(".F_ ", Tile("floor")),
    **dict.fromkeys("#W", Tile("wall")),
    "S": Tile("start"),
    "G": Tile("end", 1.0),
    "H": Tile("end", 0.0),
    "C": Tile("restart", -100.0),
}
AMBIGUOUS = {"X": "a wall or a goal", "T": "a target or a trap", "O": "floor or a hole"}


def read_map(written: object, defined: Mapping[str, Tile]) -> list[str]:
    """The rows of letters in a map. `defined` adds to the default letters or overrides them."""
    legend = {letter: tile for letter, (_, tile) in legend_of(defined).items()}
    if isinstance(written, str) and is_code(written) and not defined.keys() & set(MARKS):
        written = pasted_map(written)
    lines = {number: _plain(line, legend) for number, line in _lines(written).items()}
    cells = _split_cells(lines, [mark for mark in SEPARATORS if mark not in legend])
    rows = cells or lines
    letters = _letters(rows, lines, legend)

    if " " not in defined and any(legend[letter].kind == "floor" for letter in letters):
        rows = without_padding(rows, lines)
    elif isinstance(written, str) and not cells:
        rows = without_margins(rows)
        if " " not in defined:
            _check_walls_are_not_spaced(rows, legend)
    else:
        rows = without_empty_ends(rows)
    _check_shape(rows)
    if not any(legend[letter].kind == "start" for letter in letters):
        advice = f"Put an S somewhere in lines {min(rows)} to {max(rows)}."
        if legend["S"].kind != "start":
            advice = 'Under [tiles], s also stands for S unless both are there. Add S = "start".'
        raise InputError(f"The map has no start. {advice}")
    return list(rows.values())


def legend_of(defined: Mapping[str, Tile]) -> dict[str, tuple[str, Tile]]:
    """Each letter as it was defined, and its tile. Case matters only if both cases are defined."""
    legend: dict[str, tuple[str, Tile]] = {}
    for tiles in (DEFAULT_TILES, defined):
        legend |= {letter.swapcase(): (letter, tile) for letter, tile in tiles.items()}
        legend |= {letter: (letter, tile) for letter, tile in tiles.items()}
    return legend


def _lines(written: object) -> Lines:
    if isinstance(written, str):
        return dict(enumerate(written.splitlines(), 1))
    if not isinstance(written, Iterable) or isinstance(written, bytes | Mapping):
        raise InputError(f"The map must be text or a list of rows, not {quoted(written)}.")
    return {number: _line(row, number) for number, row in enumerate(written, 1)}


def _line(row: object, number: int) -> str:
    """A row from a list, which is text or a list of cells."""
    if isinstance(row, str | bytes):
        return _text(row).rstrip("\r\n")
    if not isinstance(row, Iterable) or isinstance(row, Mapping):
        raise InputError(
            f"Line {number} of the map is {quoted(row)}. A row must be text or a list of cells."
        )
    cells = list(row)
    if len(cells) == 1 and isinstance(cells[0], str | bytes):
        return _text(cells[0]) or " "
    return "".join(_cell(cell, number) for cell in cells)


def _text(text: str | bytes) -> str:
    """Gymnasium keeps its maps as bytes."""
    return text.decode(errors="replace") if isinstance(text, bytes) else str(text)


def _cell(cell: object, number: int) -> str:
    if isinstance(cell, str | bytes):
        text = _text(cell).strip()
    else:
        text = str(cell).removesuffix(".0") if isinstance(cell, Real) else quoted(cell)
    if len(text) > 1:
        raise InputError(
            f"Line {number} of the map has {quoted(text)} in one cell. A cell holds one letter, "
            "or one digit that [tiles] defines; remove any title or header above the map."
        )
    return text or " "


def _plain(line: str, legend: Mapping[str, Tile]) -> str:
    """Undo the no-break spaces and "…" characters that web pages and word processors insert."""
    return "".join(letter if letter in legend else normalize("NFKC", letter) for letter in line)


def _split_cells(lines: Lines, separators: list[str]) -> Lines | None:
    """The rows, with a space for each empty cell, if commas, semicolons or tabs divide them."""
    separator = next((mark for mark in separators if _divides(mark, lines.values())), None)
    if not separator:
        return None
    rows = {}
    for number, line in lines.items():
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"Line {number} of the map cannot be read: {error}.") from None
        if separator in line or line.strip():
            rows[number] = "".join(_cell(cell, number) for cell in cells)
    return rows


def _divides(separator: str, lines: Iterable[str]) -> bool:
    """Whether this mark separates cells. A tab around a whole row of cells is only a margin."""
    marked = [line.strip() for line in lines if separator in line]
    lone_cells = any(marked) and all(len(line) <= 1 for line in marked)
    return lone_cells or any(separator in line for line in marked)


def _letters(rows: Lines, lines: Lines, legend: Mapping[str, Tile]) -> set[str]:
    """The letters that the map uses, besides blanks. Raises InputError for an unknown one."""
    letters = set()
    for number, row in rows.items():
        for letter in "".join(row.split()):
            if letter not in legend:
                raise _unknown_letter(letter, number, lines)
            letters.add(letter)
    if not letters:
        raise InputError("The map is empty.")
    return letters


def _check_walls_are_not_spaced(rows: Lines, legend: Mapping[str, Tile]) -> None:
    """Refuse a border of "# # #": it is probably meant as solid, but would be read with gaps."""
    top, bottom = rows[min(rows)].rstrip(), rows[max(rows)].rstrip()
    is_spaced = not any(row[1::2].strip() for row in rows.values())
    frame = top[::2] + bottom[::2]
    if is_spaced and len(top) > 2 and all(legend.get(c) == Tile("wall") for c in frame):
        raise InputError(
            f"Line {min(rows)} of the map, {quoted(top)}, has spaces that could be floor or only "
            "padding. Put a dot in each empty cell, or remove the spaces between cells."
        )


def _check_shape(rows: Lines) -> None:
    if max(len(rows), *map(len, rows.values())) > LONGEST_SIDE:
        raise InputError(f"A map can have at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns.")
    width = len(rows[min(rows)])
    for number, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"Line {number} of the map has {len(row)} cells, but line {min(rows)} has {width}. "
                "Rows must all be the same length."
            )


def _unknown_letter(letter: str, number: int, lines: Lines) -> InputError:
    found = f"Line {number} of the map, {quoted(lines[number].strip())}, has {quoted(letter)}"
    if letter.isdigit():
        found += ", and a digit is a wall, floor or the goal, depending on who wrote it"
    elif letter.upper() in AMBIGUOUS:
        found += f", which could be {AMBIGUOUS[letter.upper()]}"
    else:
        found += ", which is not a tile"
    is_first = not any(line.strip(SEPARATORS + " ") for n, line in lines.items() if n < number)
    could_be_title = is_first and any(map(str.isalpha, lines[number]))
    title = " If that line is a title, remove it." if could_be_title else ""
    return InputError(
        f"{found}. Use . for floor, # wall, S start, G goal, H hole and C cliff, "
        f"or define it under [tiles].{title}"
    )
