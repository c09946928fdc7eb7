"""The plain Q-table as Plotly traces, for an exported picture."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil, sqrt

from qviz.figures.boards.geometry import MARGIN, Point, Shape, joined, text_width
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK_INK
from qviz.figures.moment import Moment
from qviz.figures.traces import areas, as_typed, lines, texts
from qviz.figures.words.table import TableRows

FONT = 17
ROW_HEIGHT, GAP = 26, 24


class TablePicture:
    """A long table is cut into blocks that stand side by side, each with its own headings."""

    def __init__(self, table: TableRows, room: tuple[int, int]) -> None:
        """A large table may exceed `room`, but keeps about the same aspect ratio."""
        self._table, described = table, table.describe()
        self._headings, self._places = ["state", *described["actions"]], described["places"]
        self._place_width = _width_for(self._places.values(), 17) + 36
        self._value_width = _width_for(self._headings, 9)
        self._block_width = self._place_width + self._value_width * len(described["actions"]) + GAP
        area = len(self._places) * ROW_HEIGHT * self._block_width
        across = round(sqrt(area * room[0] / room[1]) / self._block_width)
        self._rows = ceil(len(self._places) / max(across, 1))
        self._blocks = ceil(len(self._places) / self._rows)
        self._index = {state: index for index, state in enumerate(self._places)}
        self.width = self._blocks * self._block_width - GAP + 2 * MARGIN
        self.height = (self._rows + 1) * ROW_HEIGHT + 2 * MARGIN

    def traces(self, moment: Moment) -> list[Json]:
        palette, focus = self._table.palette, self._table.focus(moment)
        fills, words = defaultdict(list), []
        for block in range(self._blocks):
            for column, heading in enumerate(self._headings):
                words.append(
                    (self._box(block, 0, column), f"<b>{as_typed(heading)}</b>", palette.text)
                )
        for state, place in self._places.items():
            row = self._table.row(moment, state)
            words.append((self._cell(state, 0), f"<b>{state}</b>  {as_typed(place)}", DARK_INK))
            for action in self._table.columns(state):
                box, text = self._cell(state, action + 1), row["texts"][action]
                text = f"{row['only']} {text}" if "only" in row else text
                fills[row["fills"][action]].append(box)
                stressed = f"<b>{text}</b>" if action in row["best"] else text
                words.append((box, stressed, row["inks"][action]))
        fills[palette.agent].append(self._cell(focus["current"], 0))

        traces = [areas("cells", colour, **joined(boxes)) for colour, boxes in fills.items()]
        for role, colour in (("source", palette.source), ("updated", palette.updated)):
            if boxes := [self._cell(state, action + 1) for state, action in focus[role]]:
                traces.append(lines(role, colour, 3, **joined(boxes)))
        return [*traces, _written(words)]

    def _cell(self, state: int, column: int) -> Shape:
        block, row = divmod(self._index[state], self._rows)
        return self._box(block, row + 1, column)

    def _box(self, block: int, row: int, column: int) -> Shape:
        """Its corners, clockwise from the top left and back to it."""
        right = MARGIN + block * self._block_width + self._place_width + column * self._value_width
        left = right - (self._value_width if column else self._place_width)
        top = MARGIN + row * ROW_HEIGHT
        bottom = top + ROW_HEIGHT - 1
        return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _width_for(words: Iterable[str], fewest_characters: int) -> int:
    return round(text_width(max(fewest_characters, *map(len, words)), FONT) * 0.9) + 22


def _written(words: list[tuple[Shape, str, str]]) -> Json:
    """Each text in its colour, against the right side of its box."""
    boxes, text, colours = zip(*words, strict=True)
    x, y = zip(*map(_right_side, boxes), strict=True)
    return texts("table", FONT, list(colours), x=x, y=y, text=text, textposition="middle left")


def _right_side(box: Shape) -> Point:
    (right, top), (_, bottom) = box[1:3]
    return right - 8, (top + bottom) / 2
