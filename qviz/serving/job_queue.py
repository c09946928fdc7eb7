"""Queues for heavy work. Each task gets a few seconds, then goes to the back if others wait."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any

from qviz.errors import InputError
from qviz.experiment.runner import CORES
from qviz.serving import worker
from qviz.serving.processes import PIPE_ERRORS, Helper, KeepsDyingError
from qviz.serving.worker import Advance, Drop, Piece, Work

SECONDS_PER_TURN = 3.0
SECONDS_OUT_OF_TURN = 0.5  # What an urgent task may have before it waits like any other.
MOST_WORKERS = min(max(CORES - 1, 1), 4)  # A core stays free, and each worker takes memory.

_numbers = count()

Listener = Callable[[Any, float], None]


class Task:
    """Work that joins the shortest queue at once.

    `handle` is called with each item that the work yields, and the seconds that it has taken so
    far. An urgent task starts between two pieces of another's turn.
    """

    def __init__(
        self, work: Work, handle: Listener, is_wanted: Callable[[], bool], is_urgent: bool = False
    ) -> None:
        self.number = next(_numbers)
        self.seconds = 0.0  # Of the worker's time, so far.
        self._is_urgent, self._ended = is_urgent, Event()
        self.failure: Exception | None = None
        self._work: Work | None = work
        self._handle: Listener | None = handle
        self._is_wanted, self._cancelled = is_wanted, False
        self._queue = min(_queues, key=lambda queue: len(queue.wanted))
        self._queue.join(self)

    @property
    def ahead(self) -> int:
        """How many tasks have a turn before this one."""
        wanted = self._queue.wanted
        return wanted.index(self) if self in wanted else 0

    @property
    def finished(self) -> bool:
        return self._ended.is_set()

    def wait(self, seconds: float | None = None) -> None:
        """Return once it has finished, or after this long."""
        self._ended.wait(seconds)

    @property
    def may_go_first(self) -> bool:
        return self._is_urgent and self.seconds < SECONDS_OUT_OF_TURN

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
        assert self._handle
        self.seconds += piece.seconds
        self._is_urgent &= not piece.is_overrunning
        try:
            for item in () if self._cancelled else piece.yielded:
                self._handle(item, self.seconds)
        except InputError as error:
            self.end(error.with_traceback(None))
        if piece.finished and not self.finished and not self._cancelled:
            self.end(piece.failure)

    def end(self, failure: Exception | None) -> None:
        self.failure = failure
        self._handle = None  # Break the reference cycle between the task and its owner.
        self._ended.set()


class JobQueue:
    """Runs its tasks in turns on one worker process, which starts when it is first needed."""

    def __init__(self) -> None:
        self._tasks: deque[Task] = deque()
        self._lock = Lock()
        self._serving = False
        self._worker: Helper | None = None

    def join(self, task: Task) -> None:
        with self._lock:
            self._tasks.append(task)
            if not self._serving:
                self._serving = True
                Thread(target=self._serve, daemon=True).start()

    @property
    def wanted(self) -> list[Task]:
        with self._lock:
            return [task for task in self._tasks if task.is_wanted and not task.finished]

    def stop_if_idle(self) -> None:
        with self._lock:
            if self._worker and not self._serving:
                self._worker.stop()
                self._worker = None

    def _serve(self) -> None:
        while task := self._first():
            turn_ends = monotonic() + SECONDS_PER_TURN
            while monotonic() < turn_ends:
                for urgent in self.wanted:
                    while urgent.may_go_first and self._advance(urgent):
                        pass
                if not self._advance(task):
                    break
            with self._lock:
                self._tasks.rotate(-1)

    def _first(self) -> Task | None:
        with self._lock:
            for task in list(self._tasks):
                if not task.finished and not task.is_wanted:
                    task.end(CancelledError())
                if task.finished:
                    self._tasks.remove(task)
                    self._drop(task)
            self._serving = bool(self._tasks)
            return self._tasks[0] if self._tasks else None

    def _drop(self, task: Task) -> None:
        with suppress(*PIPE_ERRORS):
            if self._worker:
                self._worker.send(Drop(task.number))

    def _advance(self, task: Task) -> bool:
        """Do a piece of a task. Returns whether there is any point in asking for another now."""
        if task.finished or not task.is_wanted:
            return False
        try:
            piece = self._ask(Advance(task.number, task.take_work()))
        except KeepsDyingError as error:
            task.end(error.with_traceback(None))
        except PIPE_ERRORS:
            self._worker = None
            with self._lock:
                for lost in filter(lambda other: other.has_begun, self._tasks):
                    lost.end(InputError("The process that was running it has stopped. Try again."))
        else:
            task.receive(piece)
            return not piece.is_overrunning
        return False

    def _ask(self, advance: Advance) -> Piece:
        if not self._worker or not self._worker.is_alive:
            self._worker = Helper(worker.__name__)
        self._worker.send(advance)
        piece: Piece = self._worker.receive()
        return piece


_queues = [JobQueue() for _ in range(MOST_WORKERS)]


def stop_idle_workers() -> None:
    """Stop the worker processes that have nothing to do, which frees all their memory."""
    for queue in _queues:
        queue.stop_if_idle()
