"""A process that holds some visitors' Labs, and does for them whatever the server asks."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from qviz.algorithms import find_algorithm, usual_algorithm
from qviz.lab.pace import SECONDS_PER_BATCH, Crowd
from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.run.engine import engine_of
from qviz.serving.processes import Pipe, sendable
from qviz.serving.turns import Kind, Turns

KINDS = {"play": Kind.AHEAD, **dict.fromkeys(("jump", "replay", "open", "export"), Kind.LONG)}
GC_THRESHOLDS = 20_000, 10, 10  # Frames are many small objects, and none of them is in a cycle.
MOST_PAGES_AT_ONCE = 32


class Enter(NamedTuple):
    """Make a Lab from these."""

    arguments: tuple[Any, ...]


class Ask(NamedTuple):
    """A page's `method(lab, *arguments)`."""

    method: Callable[..., Any]
    arguments: tuple[Any, ...]


class Leave(NamedTuple):
    """Drop the Lab. This alone has no reply."""


Message = Enter | Ask | Request | Leave


class Call(NamedTuple):
    number: int
    key: str  # Of the Lab.
    message: Message


class Reply(NamedTuple):
    number: int
    result: Any = None
    failure: Exception | None = None


class Room:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._sending = pipe, Lock()
        self._labs: dict[str, Lab] = {}
        self._last_played: dict[str, float] = {}
        self._turns, self._pages = Turns(), ThreadPoolExecutor(MOST_PAGES_AT_ONCE)

    def hear(self, call: Call) -> None:
        match call.message:
            case Enter(arguments):
                self._pages.submit(self._reply, call, partial(self._make, call.key, arguments))
            case Ask(method, arguments):
                work = partial(method, self._labs[call.key], *arguments)
                self._pages.submit(self._reply, call, work)
            case Request() as request:
                self._queue(call, self._labs[call.key], request)
            case Leave():
                self._labs.pop(call.key, None)

    def _make(self, key: str, arguments: tuple[Any, ...]) -> None:
        self._labs[key] = Lab(*arguments)

    def _queue(self, call: Call, lab: Lab, request: Request) -> None:
        now = monotonic()
        if request.speed:
            self._last_played[call.key] = now
        lately = now - 5 * SECONDS_PER_BATCH
        self._last_played = {key: at for key, at in self._last_played.items() if at > lately}
        crowd = Crowd(max(len(self._last_played), 1), self._turns.delay)
        work = partial(lab.answer, request, crowd)
        self._turns.add(_kind_of(request, lab), partial(self._reply, call, work))

    def _reply(self, call: Call, work: Callable[[], Any]) -> None:
        try:
            reply = Reply(call.number, work())
        except Exception as error:
            reply = Reply(call.number, failure=sendable(error))
        with self._sending:
            self._pipe.send(reply)


def _kind_of(request: Request, lab: Lab) -> Kind:
    if request.command == "jump" and lab.is_jumping:
        return Kind.LONGER
    if request.command == "play" and request.start == request.shown:  # It has nothing in hand.
        return Kind.URGENT
    return KINDS.get(request.command, Kind.URGENT)


def serve(pipe: Pipe) -> None:
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    engine_of(find_algorithm(usual_algorithm())).compile_in_background()
    room = Room(pipe)
    while True:
        room.hear(pipe.receive())
