"""Interprets blanks in a map: padding if it has a symbol for floor, and floor if it has none."""

from itertools import pairwise

from qviz.errors import InputError, quoted

Lines = dict[int, str]  # By line number, which messages quote.
SHORTEST_INDENT = 2


def without_padding(rows: Lines, written: Lines) -> Lines:
    """The rows without blanks. Uneven spacing is refused, since it may hide a missing cell."""
    filled = {number: row for number, row in rows.items() if row.strip()}
    first = min(filled)
    for number, row in filled.items():
        indent, gaps = _spacing(row)
        if len(gaps) > 1:
            raise _uneven(number, written, "has uneven blanks between its cells")
        usual_indent, usual_gaps = _spacing(filled[first])
        if indent != usual_indent or len(gaps | usual_gaps) > 1:
            raise _uneven(number, written, f"is not spaced like line {first}")
    places = [place for place, number in enumerate(rows) if number in filled]
    if len({below - above for above, below in pairwise(places)}) > 1:
        blank = next(number for number in rows if number > first and number not in filled)
        raise InputError(f"Line {blank} of the map is blank. Fill it in, or remove it.")
    return {number: "".join(row.split()) for number, row in filled.items()}


def _spacing(row: str) -> tuple[int, set[int]]:
    """The column of a row's first cell, and the distances from one cell to the next."""
    columns = [column for column, letter in enumerate(row) if not letter.isspace()]
    return columns[0], {right - left for left, right in pairwise(columns)}


def _uneven(number: int, written: Lines, fault: str) -> InputError:
    return InputError(
        f"Line {number} of the map, {quoted(written[number])}, {fault}. This map writes its floor "
        "out, so a blank is not floor. Space the cells evenly, and put a dot in any that is empty."
    )


def without_margins(lines: Lines) -> Lines:
    """Trim the indent and stray outer spaces from a map whose spaces are floor.

    Leading spaces that all lines share are an indent, unless there is just one space, or every line
    also ends in a space.
    """
    filled = {number: line for number, line in lines.items() if line.strip()}
    indent = min(len(line) - len(line.lstrip()) for line in filled.values())
    margin = next(iter(filled.values()))[:indent]
    framed = all(line.endswith(" ") for line in filled.values())
    if "\t" not in margin and (indent < SHORTEST_INDENT or framed):
        indent = 0
    end = max(len(line.rstrip()) for line in filled.values())
    if all(len(line) > end for line in filled.values()):
        end = max(map(len, filled.values()))
    kept = [*filled, *(number for number, line in lines.items() if len(line) == end)]
    return {number: lines[number][indent:end] for number in range(min(kept), max(kept) + 1)}


def without_empty_ends(rows: Lines) -> Lines:
    """The rows, without any empty lines above and below them."""
    kept = [number for number, row in rows.items() if row]
    return {number: row for number, row in rows.items() if kept[0] <= number <= kept[-1]}
