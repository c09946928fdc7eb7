"""Orders the requests in one process, so that a quick Step never waits behind long jumps."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from enum import IntEnum
from threading import Condition, Thread
from time import monotonic
from typing import NamedTuple

LONGEST_TURN = 0.2  # Seconds. After this the next request starts, alongside the slow one.
MOST_OVERRUNNING = 32
HEAD_START = 0.3  # Seconds by which an urgent request may overtake an earlier prefetch.
SECONDS_BETWEEN_LONG_TURNS = 0.8  # Long work gets a turn this often, however busy the process is.
# The delay rises with a few long waits and falls slowly, or the load would swing to and fro.
RISE, SECONDS_TO_HALVE = 0.1, 4


class Priority(IntEnum):
    URGENT = 0
    PREFETCH = 1  # Frames that are not needed yet.
    LONG = 2  # The first piece of a jump, which is often all of it, or an export.
    LONG_CONTINUED = 3  # A later piece.


class Waiting(NamedTuple):
    priority: Priority
    arrived: float
    work: Callable[[], object]


class Scheduler:
    """Short work goes first, and long work takes it in turns."""

    def __init__(self) -> None:
        self._delay, self._delay_at = 0.0, monotonic()
        self._waiting: list[Waiting] = []
        self._arrivals = Condition()
        self._last_long_turn = monotonic()
        Thread(target=self._serve, daemon=True).start()

    @property
    def delay(self) -> float:
        """The seconds that short work has lately waited, at the busier moments."""
        return float(self._delay * 0.5 ** ((monotonic() - self._delay_at) / SECONDS_TO_HALVE))

    def add(self, priority: Priority, work: Callable[[], object]) -> None:
        with self._arrivals:
            self._waiting.append(Waiting(priority, monotonic(), work))
            self._arrivals.notify()

    def _serve(self) -> None:
        threads = ThreadPoolExecutor(MOST_OVERRUNNING)
        while True:
            with self._arrivals:
                self._arrivals.wait_for(lambda: self._waiting)
                self._waiting.remove(each := self._next())
            if each.priority < Priority.LONG:
                delay, now = self.delay, monotonic()
                self._delay, self._delay_at = delay + RISE * max(now - each.arrived - delay, 0), now
            wait([threads.submit(each.work)], LONGEST_TURN)
            if each.priority >= Priority.LONG:
                self._last_long_turn = monotonic()

    def _next(self) -> Waiting:
        short = [each for each in self._waiting if each.priority < Priority.LONG]
        long = [each for each in self._waiting if each.priority >= Priority.LONG]
        if long and (not short or monotonic() - self._last_long_turn > SECONDS_BETWEEN_LONG_TURNS):
            return min(long, key=lambda each: (each.priority, each.arrived))
        return min(short, key=lambda w: w.arrived + HEAD_START * (w.priority == Priority.PREFETCH))
