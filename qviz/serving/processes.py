"""The server's helper processes, since one interpreter can use only one core.

They exchange pickles with it over their standard streams, so they end when it does. They are not
started by multiprocessing, which would run Streamlit's script again in each.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from io import StringIO
from subprocess import PIPE, Popen
from traceback import print_exception
from typing import IO, Any

from qviz.errors import InputError

GONE = (EOFError, OSError, pickle.UnpicklingError)  # What a pipe raises once the other end is.
_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _run; _run(sys.argv[1])"

preparations: list[Callable[[], object]] = []  # What each must do first, to be like the server.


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

    def stop(self) -> None:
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
    pipe = Pipe(sys.stdin.buffer, sys.stdout.buffer)
    sys.stdin, sys.stdout = StringIO(), sys.stderr  # A student's code must not touch the pipe.
    try:
        for prepare in pipe.receive():
            prepare()
        import_module(module).serve(pipe)
    except GONE:
        os._exit(0)  # Without waiting for threads.
