"""Stops code that does not finish.

A watching thread raises an exception in the thread that is stuck. A signal would be simpler, but
reaches only the main thread, and Windows has no alarm. A browser has no threads, so there the clock
is read at every line of the code, which is slower.
"""

import ctypes
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock, Thread, get_ident
from traceback import walk_stack
from typing import Any, TypeVar

SECONDS_PER_TICK = 0.1
HAS_THREADS = sys.platform != "emscripten"
DEBUGGERS = ("bdb", "pydevd")

Result = TypeVar("Result")


class OutOfTime(BaseException):
    """Derives from BaseException, so that a student's `except Exception` cannot catch it."""


@dataclass
class TimedCall:
    thread: int
    seconds_left: float


_current: TimedCall | None = None
_interrupting = Lock()
_watcher: Thread | None = None


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Return work()'s result, or raise OutOfTime. Calls may nest, but only in one thread."""
    global _current, _watcher
    if not HAS_THREADS:
        return _traced(seconds, work)
    if not _watcher or not _watcher.is_alive():
        _watcher = Thread(target=_watch, daemon=True)
        _watcher.start()
    outer = _current
    try:
        _current = TimedCall(get_ident(), seconds)
        return work()
    finally:
        _current = outer
        with _interrupting:  # Wait for any interruption in progress, so it is raised here.
            pass


def _traced(seconds: float, work: Callable[[], Result]) -> Result:
    deadline, outer = time.monotonic() + seconds, sys.gettrace()

    def check_the_clock(*_: object) -> Any:
        if time.monotonic() > deadline:
            raise OutOfTime
        return check_the_clock

    sys.settrace(check_the_clock)
    try:
        return work()
    finally:
        sys.settrace(outer)


def _watch() -> None:
    """Interrupt overdue calls. Counting ticks, not clock time, ignores a laptop's sleep."""
    while True:
        time.sleep(SECONDS_PER_TICK)
        with _interrupting:
            if (call := _current) and not _is_in_a_debugger(call.thread):
                if call.seconds_left <= 0 and call is _current:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(call.thread), ctypes.py_object(OutOfTime)
                    )
                call.seconds_left -= SECONDS_PER_TICK


def _is_in_a_debugger(thread: int) -> bool:
    stack = walk_stack(sys._current_frames().get(thread))
    return any(frame.f_globals.get("__name__") in DEBUGGERS for frame, _ in stack)
