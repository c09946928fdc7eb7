"""Queues for heavy work. Each task gets a few seconds, then goes to the back if others wait."""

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
from qviz.serving.processes import PIPE_ERRORS, Helper, KeepsDyingError
from qviz.serving.worker import Advance, Drop, Piece, Work

SECONDS_PER_TURN = 3.0
MOST_WORKERS = min(max(CORES - 1, 1), 4)  # A core stays free, and each worker takes memory.

_numbers = count()

Listener = Callable[[Any, float], None]


class Task:
    """Work that joins the shortest queue at once.

    `handle` is called with each item that the work yields, and the seconds that it has taken so
    far.
    """

    def __init__(self, work: Work, handle: Listener, is_wanted: Callable[[], bool]) -> None:
        self.number = next(_numbers)
        self.seconds = 0.0  # Of the worker's time, so far.
        self.finished = False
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
        try:
            for item in () if self._cancelled else piece.yielded:
                self._handle(item, self.seconds)
        except InputError as error:
            self.end(error.with_traceback(None))
        if piece.finished and not self.finished and not self._cancelled:
            self.end(piece.failure)

    def end(self, failure: Exception | None) -> None:
        self.failure, self.finished = failure, True
        self._handle = None  # Break the reference cycle between the task and its owner.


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
            turn_ends = task.seconds + SECONDS_PER_TURN
            while task.is_wanted and not task.finished and task.seconds < turn_ends:
                self._advance(task)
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

    def _advance(self, task: Task) -> None:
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
