"""What the editor's board sends. Nothing from the browser is trusted until it is checked here."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from qviz.errors import InputError, unknown
from qviz.saved.link import WORLD_FILE
from qviz.settings import LARGEST_WHOLE, Range

# "download" changes nothing. The browser saves the file once the edits before it have been made.
ACTIONS = ("paint", "type", "undo", "redo", "download")
SMALLEST_BOARD = 80  # Pixels.
_NUMBER = Range("number", 0, LARGEST_WHOLE, whole=True)
_SIZE = Range("size", 0, 10_000, whole=True)


class Edit(NamedTuple):
    number: int  # Each is higher than the last.
    action: str
    cells: list[tuple[int, int]]  # For "paint": rows and columns.
    text: str  # For "type".

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        if (action := fields.get("action")) not in ACTIONS:
            raise unknown("action", action, ACTIONS)
        cells = [(int(row), int(column)) for row, column in fields.get("cells", ())]
        number = int(_NUMBER.check(fields.get("number")))
        return cls(number, str(action), cells, str(fields.get("text", "")))


class EditBatch(NamedTuple):
    """The edits that are yet to be made, and what the board is showing."""

    edits: list[Edit]
    screen: tuple[int, int, bool]  # The board's width and height, and whether the theme is dark.
    draft: str  # The id of the draft on screen.
    packed: str  # That draft's world, packed as in a link.

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        width, height = (
            max(int(_SIZE.check(fields.get(side))), SMALLEST_BOARD) for side in ("width", "height")
        )
        return cls(
            edits=list(map(Edit.read, fields["edits"])),
            screen=(width, height, bool(fields.get("dark"))),
            draft=str(fields.get("draft")),
            packed=str(fields.get("link")).partition(f"{WORLD_FILE}=")[2],
        )


def _object(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError("The editor sent something that is not an edit.")
    return value
