"""Shares an interpreter among visitors, so that nobody's Step waits behind sixty jumps."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from enum import IntEnum
from threading import Condition, Thread
from time import monotonic
from typing import NamedTuple

LONGEST_TURN = 0.2  # Work that overruns goes on, but the next in line starts beside it.
MOST_OVERRUNNING = 32
HEAD_START = 0.3  # For a request that the picture is stopped for, over one that stocks up play.
SECONDS_BETWEEN_LONG_TURNS = 0.8  # At most, however much else is waiting.
SMOOTHING = 0.05


class Kind(IntEnum):
    URGENT = 0
    AHEAD = 1  # Frames that are not needed yet.
    LONG = 2  # The first piece of a jump, which is often all of it, or an export.
    LONGER = 3  # A later piece.


class Waiter(NamedTuple):
    kind: Kind
    arrived: float
    work: Callable[[], object]


class Turns:
    """Short work goes first, and long work takes it in turns."""

    def __init__(self) -> None:
        self.delay = 0.0  # How long short work has lately waited.
        self._waiting: list[Waiter] = []
        self._arrivals = Condition()
        self._last_long_turn = monotonic()
        Thread(target=self._serve, daemon=True).start()

    def add(self, kind: Kind, work: Callable[[], object]) -> None:
        with self._arrivals:
            self._waiting.append(Waiter(kind, monotonic(), work))
            self._arrivals.notify()

    def _serve(self) -> None:
        threads = ThreadPoolExecutor(MOST_OVERRUNNING)
        while True:
            with self._arrivals:
                self._arrivals.wait_for(lambda: self._waiting)
                self._waiting.remove(waiter := self._next())
            if waiter.kind < Kind.LONG:
                self.delay += (monotonic() - waiter.arrived - self.delay) * SMOOTHING
            wait([threads.submit(waiter.work)], LONGEST_TURN)
            if waiter.kind >= Kind.LONG:
                self._last_long_turn = monotonic()

    def _next(self) -> Waiter:
        short = [waiter for waiter in self._waiting if waiter.kind < Kind.LONG]
        long = [waiter for waiter in self._waiting if waiter.kind >= Kind.LONG]
        if long and (not short or monotonic() - self._last_long_turn > SECONDS_BETWEEN_LONG_TURNS):
            return min(long, key=lambda waiter: (waiter.kind, waiter.arrived))
        return min(short, key=lambda w: w.arrived + HEAD_START * (w.kind == Kind.AHEAD))
