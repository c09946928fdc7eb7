"""A process that does a server's heavy work, at a lower priority than play.

Each Advance message names a task, and the first also carries its work: a function that returns a
generator. The worker runs that generator briefly, and replies with what it yielded.
"""

import os
from collections.abc import Callable, Iterator
from time import process_time
from typing import Any, NamedTuple

from qviz.serving.processes import Pipe, sendable

SECONDS_PER_PIECE = 0.15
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


def serve(pipe: Pipe) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    begun: dict[int, Iterator[Any]] = {}
    while True:
        match pipe.receive():
            case Advance(number, work):
                if work:
                    begun[number] = work()
                pipe.send(_piece_of(begun[number]))
            case Drop(number):
                begun.pop(number, None)


def _piece_of(work: Iterator[Any]) -> Piece:
    started, yielded = process_time(), []
    try:
        for item in work:
            yielded.append(item)
            if process_time() - started > SECONDS_PER_PIECE:
                return Piece(yielded, process_time() - started, finished=False)
    except Exception as error:
        return Piece(yielded, 0, finished=True, failure=sendable(error))
    return Piece(yielded, process_time() - started, finished=True)
