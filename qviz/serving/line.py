"""Lines for heavy work. Each errand gets a few seconds, then goes to the back if others wait."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from threading import Lock, Thread
from typing import Any

from qviz.errors import InputError
from qviz.experiment.runner import CORES
from qviz.serving import worker
from qviz.serving.processes import GONE, Helper, KeepsDyingError
from qviz.serving.worker import Drop, Piece, Task, Work

SECONDS_PER_TURN = 3.0
MOST_WORKERS = min(max(CORES - 1, 1), 4)  # A core stays free, and each worker takes memory.

_numbers = count()

Listener = Callable[[Any, float], None]


class Errand:
    """It joins the shortest line at once. `hear` is given each thing that the work yields, and the
    seconds that it has taken so far.
    """

    def __init__(self, work: Work, hear: Listener, is_wanted: Callable[[], bool]) -> None:
        self.number = next(_numbers)
        self.seconds = 0.0  # Of the worker's time, so far.
        self.finished = False
        self.failure: Exception | None = None
        self._work: Work | None = work
        self._hear: Listener | None = hear
        self._is_wanted, self._cancelled = is_wanted, False
        self._line = min(_lines, key=lambda line: len(line.wanted))
        self._line.join(self)

    @property
    def ahead(self) -> int:
        """How many errands have a turn before this one."""
        wanted = self._line.wanted
        return wanted.index(self) if self in wanted else 0

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def is_wanted(self) -> bool:
        return not self._cancelled and self._is_wanted()

    def take_work(self) -> Work | None:
        """The work, if the worker has not been given it yet."""
        work, self._work = self._work, None
        return work

    @property
    def has_begun(self) -> bool:
        return self._work is None

    def receive(self, piece: Piece) -> None:
        assert self._hear
        self.seconds += piece.seconds
        try:
            for item in () if self._cancelled else piece.yielded:
                self._hear(item, self.seconds)
        except InputError as error:
            self.end(error.with_traceback(None))
        if piece.finished and not self.finished and not self._cancelled:
            self.end(piece.failure)

    def end(self, failure: Exception | None) -> None:
        self.failure, self.finished = failure, True
        self._hear = None  # It holds the errand's owner, who holds the errand.


class Line:
    """It has a worker of its own, from when one is first needed."""

    def __init__(self) -> None:
        self._errands: deque[Errand] = deque()
        self._lock = Lock()
        self._serving = False
        self._worker: Helper | None = None

    def join(self, errand: Errand) -> None:
        with self._lock:
            self._errands.append(errand)
            if not self._serving:
                self._serving = True
                Thread(target=self._serve, daemon=True).start()

    @property
    def wanted(self) -> list[Errand]:
        with self._lock:
            return [errand for errand in self._errands if errand.is_wanted and not errand.finished]

    def rest(self) -> None:
        with self._lock:
            if self._worker and not self._serving:
                self._worker.stop()
                self._worker = None

    def _serve(self) -> None:
        while errand := self._first():
            turn_ends = errand.seconds + SECONDS_PER_TURN
            while errand.is_wanted and not errand.finished and errand.seconds < turn_ends:
                self._advance(errand)
            with self._lock:
                self._errands.rotate(-1)

    def _first(self) -> Errand | None:
        with self._lock:
            for errand in list(self._errands):
                if not errand.finished and not errand.is_wanted:
                    errand.end(CancelledError())
                if errand.finished:
                    self._errands.remove(errand)
                    self._drop(errand)
            self._serving = bool(self._errands)
            return self._errands[0] if self._errands else None

    def _drop(self, errand: Errand) -> None:
        with suppress(*GONE):
            if self._worker:
                self._worker.send(Drop(errand.number))

    def _advance(self, errand: Errand) -> None:
        try:
            piece = self._ask(Task(errand.number, errand.take_work()))
        except KeepsDyingError as error:
            errand.end(error.with_traceback(None))
        except GONE:
            self._worker = None
            with self._lock:
                for lost in filter(lambda other: other.has_begun, self._errands):
                    lost.end(InputError("The process that was running it has stopped. Try again."))
        else:
            errand.receive(piece)

    def _ask(self, task: Task) -> Piece:
        if not self._worker or not self._worker.is_alive:
            self._worker = Helper(worker.__name__)
        self._worker.send(task)
        piece: Piece = self._worker.receive()
        return piece


_lines = [Line() for _ in range(MOST_WORKERS)]


def rest_workers() -> None:
    """End those that have nothing to do, which frees all their memory."""
    for line in _lines:
        line.rest()
