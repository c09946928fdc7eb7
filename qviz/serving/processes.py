"""The server's helper processes, since one interpreter can use only one core.

They exchange pickles with the server over their standard streams, so they exit when it does. They
are not started by multiprocessing, which would run Streamlit's script again in each.
"""

import os
import pickle
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from subprocess import PIPE, Popen, TimeoutExpired
from time import monotonic
from traceback import print_exception
from typing import IO, Any

from qviz.errors import InputError

PIPE_ERRORS = (
    EOFError,
    OSError,
    pickle.UnpicklingError,
)  # Raised when the other process has exited.
_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _run; _run(sys.argv[1])"
MOST_DEATHS, WINDOW_MINUTES = 3, 2

# Setup that each new helper runs first, such as loading the student's agent.
preparations: list[Callable[[], object]] = []
_deaths: defaultdict[str, list[float]] = defaultdict(list)  # When each module's helpers died.


class KeepsDyingError(InputError):
    """Helpers have died too often lately for starting another to be worthwhile."""

    def __init__(self) -> None:
        super().__init__(
            f"A helper process has died {MOST_DEATHS} times in {WINDOW_MINUTES} minutes, so it "
            "has not been started again. If qviz was started with --agent, that code may be ending "
            f"it. Restart qviz, or reload the page in {WINDOW_MINUTES} minutes."
        )


def keeps_dying(module: str) -> bool:
    lately = monotonic() - 60 * WINDOW_MINUTES
    return sum(when > lately for when in _deaths[module]) >= MOST_DEATHS


class Pipe:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        self._outgoing.write(pickle.dumps(message, protocol=5))
        self._outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self._incoming)


class Helper(Pipe):
    """A process that runs a module's `serve(pipe)`."""

    def __init__(self, module: str) -> None:
        if keeps_dying(module):
            raise KeepsDyingError
        self._module, self._is_stopped = module, False
        command = [sys.executable, "-c", _START, module, *sys.path]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE)
        assert self._process.stdout
        assert self._process.stdin
        super().__init__(self._process.stdout, self._process.stdin)
        self.send(preparations)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def receive(self) -> Any:
        try:
            return super().receive()
        except PIPE_ERRORS:
            if not self._is_stopped:
                self._report_death()
            raise

    def _report_death(self) -> None:
        with suppress(TimeoutExpired):
            self._process.wait(1)  # Its pipe closes a moment before it has an exit status.
        self.stop()
        _deaths[self._module].append(monotonic())
        status = self._process.returncode
        print(f"qviz: A helper process died, with exit status {status}.", file=sys.stderr)
        if keeps_dying(self._module):
            print(f"qviz: {KeepsDyingError()}", file=sys.stderr)

    def stop(self) -> None:
        self._is_stopped = True
        self._process.kill()
        self._process.wait()


def sendable(error: Exception) -> Exception:
    """A helper's error, for the server to raise. A bug's traceback is printed here."""
    if isinstance(error, InputError):
        return error
    print_exception(error)
    return RuntimeError(repr(error))


def _run(module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server.
    # The pipe moves off the standard streams, which a student's code and its subprocesses use.
    pipe = Pipe(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        for prepare in pipe.receive():
            prepare()
        import_module(module).serve(pipe)
    except PIPE_ERRORS:
        os._exit(0)  # Without waiting for threads.
