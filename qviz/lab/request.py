"""What the player in the browser asks for. Nothing in it is trusted until it is checked here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from qviz.errors import InputError, unknown
from qviz.settings import LARGEST_WHOLE, Range

STEP_LIMIT = 1_000_000  # At worst, about ten seconds to replay. It may rise, but must never fall.
MOST_FRAMES = 200
LARGEST_PANEL = 10_000
COMMANDS = ("frames", "report", "apply", "reset", "replay", "steer", "jump")


def _whole(fields: Mapping[str, Any], name: str, low: int, high: int) -> int:
    return int(Range(name, low, high, whole=True).check(fields.get(name, low)))


def _choice(fields: Mapping[str, Any], name: str, choices: Collection[str]) -> str:
    choice = fields.get(name)
    if not isinstance(choice, str) or choice not in choices:
        raise unknown(name, choice, choices)
    return choice


def _object(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError("The player sent something that is not a request.")
    return value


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

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        sizes = ("width", "height", "chartWidth", "chartHeight")
        width, height, chart_width, chart_height = (
            max(_whole(fields, size, 0, LARGEST_PANEL), 80) for size in sizes
        )
        return cls(
            width, height, chart_width, chart_height,
            dark=bool(fields.get("dark")),
            values=str(fields.get("values")),
            enlarged=bool(fields.get("enlarged")),
            cell=None if fields.get("cell") is None else _whole(fields, "cell", 0, LARGEST_WHOLE),
        )  # fmt: skip


@dataclass(frozen=True)
class Request:
    """Each says all that it needs, so one that is lost can simply be sent again."""

    id: str
    command: str
    view: View = View()
    run: str = ""  # The run on screen...
    shown: int = 0  # ...and its step, where every command acts.
    furthest: int = 0
    dragging: bool = False
    # For "frames": `count` of them, `stride` steps apart, from `start`.
    start: int = 0
    count: int = 1
    stride: int = 1
    tape: str = ""  # The tape to go on with, if the player already holds it up to `start`.
    action: int = 0  # For "steer".
    episode: int = 0  # For "jump": the episode to finish.

    @classmethod
    def read(cls, sent: object) -> Self:
        fields = _object(sent)
        return cls(
            id=str(fields.get("id")),
            command=_choice(fields, "command", COMMANDS),
            view=View.read(fields.get("view")),
            run=str(fields.get("run")),
            shown=_whole(fields, "shown", 0, STEP_LIMIT),
            furthest=_whole(fields, "furthest", 0, STEP_LIMIT),
            dragging=bool(fields.get("dragging")),
            start=_whole(fields, "start", 0, STEP_LIMIT),
            count=_whole(fields, "count", 1, MOST_FRAMES),
            stride=_whole(fields, "stride", 1, 1000),
            tape=str(fields.get("tape")),
            action=_whole(fields, "action", 0, LARGEST_WHOLE),
            episode=_whole(fields, "episode", 0, LARGEST_WHOLE),
        )
