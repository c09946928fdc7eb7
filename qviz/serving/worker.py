"""A process that does a server's heavy work, at a lower priority than play.

Each Advance message names a task, and the first also carries its work: a function that returns a
generator. The worker runs that generator briefly, and replies with what it yielded.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from time import thread_time
from typing import Any, NamedTuple

import psutil

from qviz.serving.processes import Pipe, sendable

SECONDS_PER_PIECE = 0.1
# Compiling or solving cannot pause. After this long it goes on beside the next task's work.
LONGEST_PIECE = 0.4
MOST_OVERRUNNING = 8
NICENESS = 10

Work = Callable[[], Iterator[Any]]


class Advance(NamedTuple):
    number: int
    work: Work | None


class Drop(NamedTuple):
    """Tells the worker to discard a task. There is no reply."""

    number: int


class Piece(NamedTuple):
    yielded: list[Any]
    seconds: float
    finished: bool
    failure: Exception | None = None
    is_overrunning: bool = False


def serve(pipe: Pipe) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        psutil.Process().nice(max(psutil.Process().nice(), NICENESS))
    threads = ThreadPoolExecutor(MOST_OVERRUNNING)
    begun: dict[int, Iterator[Any]] = {}
    running: dict[int, Future[Piece]] = {}
    while True:
        match pipe.receive():
            case Advance(number, work):
                if work:
                    begun[number] = work()
                if number not in running:
                    running[number] = threads.submit(_piece_of, begun[number])
                if wait([running[number]], LONGEST_PIECE).done:
                    pipe.send(running.pop(number).result())
                else:
                    pipe.send(Piece([], 0, finished=False, is_overrunning=True))
            case Drop(number):
                begun.pop(number, None)
                if piece := running.pop(number, None):
                    piece.cancel()


def _piece_of(work: Iterator[Any]) -> Piece:
    started, yielded = thread_time(), []
    try:
        for item in work:
            yielded.append(item)
            if thread_time() - started > SECONDS_PER_PIECE:
                return Piece(yielded, thread_time() - started, finished=False)
    except Exception as error:
        return Piece(yielded, 0, finished=True, failure=sendable(error))
    return Piece(yielded, thread_time() - started, finished=True)
