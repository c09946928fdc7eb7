"""The server's side of the rooms: a class is spread over processes, so that it has every core."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from math import inf
from queue import SimpleQueue
from secrets import token_urlsafe
from threading import Lock, Thread
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakSet, WeakValueDictionary, finalize

from qviz.experiment.runner import CORES
from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.saved.link import Link
from qviz.serving import room
from qviz.serving.processes import GONE, Helper, KeepsDyingError
from qviz.serving.room import Ask, Call, Enter, Leave, Message, Reply

SEATS_BEFORE_ANOTHER_ROOM = 12
SEATS_OF_ONE_PERSON = 2  # The Lab and a lesson. More may be a class, and a room is slow to start.
MOST_ROOMS = min(CORES, 8)

Given = ParamSpec("Given")
Result = TypeVar("Result")


class RoomLostError(Exception):
    """Its process has died. The player still holds the run's link."""


class Door:
    """The way to one room."""

    def __init__(self) -> None:
        self.seats: WeakSet[Seat] = WeakSet()
        self.is_used = False
        self.is_open = True
        self.helper = Helper(room.__name__)
        self._calls: SimpleQueue[Call | None] = SimpleQueue()
        self._unanswered: dict[int, Future[Any]] = {}
        self._numbers, self._lock = count(), Lock()
        for carry in (self._carry_calls, self._carry_replies):
            Thread(target=carry, daemon=True).start()

    def call(self, key: str, message: Message) -> Future[Any]:
        reply: Future[Any] = Future()
        reply.set_running_or_notify_cancel()  # The room will answer, so it cannot be cancelled.
        with self._lock:
            if not self.is_open:
                raise RoomLostError
            self._unanswered[number := next(self._numbers)] = reply
        self._calls.put(Call(number, key, message))
        return reply

    def drop(self, key: str) -> None:
        """The garbage collector may call this at any moment, so it takes no lock."""
        self._calls.put(Call(-1, key, Leave()))

    def _carry_calls(self) -> None:
        with suppress(*GONE):
            while call := self._calls.get():
                self.helper.send(call)

    def _carry_replies(self) -> None:
        with suppress(*GONE):
            while True:
                self._deliver(self.helper.receive())
        with self._lock:
            self.is_open = False
        self._calls.put(None)
        self.helper.stop()
        for reply in self._unanswered.values():
            reply.set_exception(RoomLostError())

    def _deliver(self, reply: Reply) -> None:
        awaited = self._unanswered.pop(reply.number)
        if reply.failure:
            awaited.set_exception(reply.failure)
        else:
            awaited.set_result(reply.result)


class Seat:
    """One visitor's Lab, which stays in its room for as long as this is held."""

    def __init__(self, link: Link, stage: str = "", may_have_been_lost: bool = True) -> None:
        self.key = token_urlsafe()  # Only this visitor's page is told it.
        self.stage, self.speed = stage, link.speed
        with _doors_lock:
            self.door = _emptiest_door()
            self.door.seats.add(self)
            self.door.is_used = True
        finalize(self, self.door.drop, self.key)
        self.door.call(self.key, Enter((link, stage, may_have_been_lost))).result()
        seats_by_key[self.key] = self

    @property
    def is_lost(self) -> bool:
        return not self.door.is_open

    def call(
        self,
        method: Callable[Concatenate[Lab, Given], Result],
        *arguments: Given.args,
        **_: Given.kwargs,
    ) -> Result:
        """Call one of the Lab's methods, and wait for what it gives."""
        result: Result = self.door.call(self.key, Ask(method, arguments)).result()
        return result

    def answer(self, request: Request) -> Future[bytes]:
        return self.door.call(self.key, request)


seats_by_key: WeakValueDictionary[str, Seat] = WeakValueDictionary()
_doors: list[Door] = []
_doors_lock = Lock()


def _emptiest_door() -> Door:
    _doors[:] = [door for door in _doors if door.is_open]
    in_use = [door for door in _doors if door.is_used]
    fewest = min((len(door.seats) for door in in_use), default=inf)
    if fewest >= SEATS_OF_ONE_PERSON and len(in_use) == len(_doors) < MOST_ROOMS:
        _open_a_door()
    if not _doors:
        raise KeepsDyingError
    choices = _doors if fewest >= SEATS_BEFORE_ANOTHER_ROOM else in_use
    return min(choices, key=lambda door: len(door.seats))


def tidy_rooms() -> None:
    """Close those that everyone has left, which frees all their memory, and keep one ready."""
    with _doors_lock:
        for door in [door for door in _doors if door.is_used and not door.seats]:
            _doors.remove(door)
            door.helper.stop()
        if not _doors:
            _open_a_door()


def _open_a_door() -> None:
    with suppress(KeepsDyingError):
        _doors.append(Door())
