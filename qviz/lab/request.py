"""What passes to and from the browser. Nothing from it is trusted until it is checked here."""

import zlib
from base64 import b64decode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import orjson

from qviz.algorithms.algorithm import STEP_LIMIT
from qviz.diagnosis import ANYTHING, Permitted
from qviz.errors import InputError, unknown
from qviz.saved.link import SPEED
from qviz.settings import LARGEST_WHOLE, Range

REQUEST_ID = Range("id", 0, LARGEST_WHOLE, whole=True)
MOST_FRAMES = 200
LARGEST_PANEL = 10_000
COMMANDS = (
    "play",
    "frames",
    "report",
    "apply",
    "reset",
    "replay",
    "steer",
    "jump",
    "open",
    "export",
    "guess",
    "diagnose",
    "follow",
)
EXPORTS = ("run", "q-table", "episodes", "updates", "png", "svg", "animation", "qr")


def _whole(fields: Mapping[str, Any], name: str, low: int, high: int) -> int:
    return int(Range(name, low, high, whole=True).check(fields.get(name, low)))


def _size(fields: Mapping[str, Any], name: str) -> int:
    return max(_whole(fields, name, 0, LARGEST_PANEL), 80)


def _choice(fields: Mapping[str, Any], name: str, choices: Collection[str]) -> str:
    choice = fields.get(name)
    if not isinstance(choice, str) or choice not in choices:
        raise unknown(name, choice, choices)
    return choice


def _unpacked(text: str) -> bytes:
    try:
        return b64decode(text)
    except ValueError:
        raise InputError("The file was damaged on its way to the server.") from None


def _object(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError("The player sent something that is not a request.")
    return value


def _permitted(sent: object) -> Permitted:
    if sent is None:
        return ANYTHING
    fields = _object(sent)
    return Permitted(str(fields.get("settings")).split(), bool(fields.get("reset")))


@dataclass(frozen=True)
class View:
    """The screen that frames are drawn for. Sizes are in pixels."""

    width: int = 990  # Of the room for both boards.
    height: int = 350
    chart_width: int = 320
    chart_height: int = 120
    dark: bool = False
    values: str = "q"  # One that the algorithm does not offer falls back to this.
    enlarged: bool = False
    cell: int | None = None  # The state being inspected.
    predict: bool = False  # Hide the result of every step...
    revealed: int = 0  # ...but this one.
    in_lesson: bool = False

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        sizes = ("width", "height", "chartWidth", "chartHeight")
        width, height, chart_width, chart_height = (_size(fields, size) for size in sizes)
        return cls(
            width, height, chart_width, chart_height,
            dark=bool(fields.get("dark")),
            values=str(fields.get("values")),
            predict=bool(fields.get("predict")),
            revealed=_whole(fields, "revealed", 0, STEP_LIMIT),
            in_lesson=bool(fields.get("inLesson")),
            enlarged=bool(fields.get("enlarged")),
            cell=None if fields.get("cell") is None else _whole(fields, "cell", 0, LARGEST_WHOLE),
        )  # fmt: skip


@dataclass(frozen=True)
class Request:
    """Each says all that it needs, so one that is lost can simply be sent again."""

    id: int  # Each is higher than the last.
    command: str
    view: View = View()
    run: str = ""  # The run on screen...
    shown: int = 0  # ...and its step, where every command acts.
    furthest: int = 0
    tape: str = ""  # The one that the player holds.
    speed: float = 0  # If it is playing, and so wants a batch of frames with any that it gets.
    start: int = 0  # For "play" and "frames": the step to go on from.
    count: int = 1  # For "frames".
    action: int = 0  # For "steer".
    episode: int = 0  # For "jump": the episode to finish...
    until: int = 0  # ...and the step to reach. An animation runs from `start` to here.
    kind: str = ""  # For "export".
    link: str = ""  # For "open", a link's query or else a file.
    file: bytes = b""
    text: str = ""  # For "guess", or the link for a QR code.
    holds: tuple[str, ...] = ()  # The stages whose runs the player has links to.
    permitted: Permitted = ANYTHING  # For "diagnose".

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        return cls(
            id=int(REQUEST_ID.check(fields.get("id"))),
            command=_choice(fields, "command", COMMANDS),
            view=View.read(fields.get("view")),
            run=str(fields.get("run") or ""),
            shown=_whole(fields, "shown", 0, STEP_LIMIT),
            furthest=_whole(fields, "furthest", 0, STEP_LIMIT),
            speed=SPEED.check(fields["speed"]) if fields.get("speed") else 0,
            start=_whole(fields, "start", 0, STEP_LIMIT),
            count=_whole(fields, "count", 1, MOST_FRAMES),
            tape=str(fields.get("tape")),
            action=_whole(fields, "action", 0, LARGEST_WHOLE),
            episode=_whole(fields, "episode", 0, LARGEST_WHOLE),
            until=_whole(fields, "until", 0, STEP_LIMIT),
            kind=_choice(fields, "kind", EXPORTS) if "kind" in fields else "",
            text=str(fields.get("text", "")),
            holds=tuple(map(str, holds)) if isinstance(holds := fields.get("holds"), list) else (),
            permitted=_permitted(fields.get("permitted")),
            link=str(fields.get("link", "")),
            file=_unpacked(str(fields.get("file", ""))),
        )


def pack_answer(request_id: int, answer: Mapping[str, Any]) -> bytes:
    """Frames are much alike, so this takes them to about a fifth of their size."""
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    written = orjson.dumps({"id": request_id, **answer}, list, options)  # Lists for named tuples.
    return zlib.compress(written, level=1)
