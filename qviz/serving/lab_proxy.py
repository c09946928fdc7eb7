"""Proxies for Labs, which are spread over helper processes so that a class uses every core."""

from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from math import inf
from queue import SimpleQueue
from threading import Lock, Thread

from qviz.errors import InputError
from qviz.experiment.runner import CORES
from qviz.serving import lab_process
from qviz.serving.lab_process import Call
from qviz.serving.processes import PIPE_ERRORS, Helper, KeepsDyingError

LABS_BEFORE_ANOTHER_PROCESS = 12
# One person may have two Labs open: the Lab page and a lesson. Any more suggest a class, so a spare
# process is started early, because starting one is slow.
LABS_OF_ONE_PERSON = 2
MOST_LABS = 1000  # More than the most visitors can open, so only a runaway script reaches it.
MOST_PROCESSES = min(CORES, 8)


class LabLostError(Exception):
    """The Lab's process has died. The player can restore the run from its link."""


class ProcessClient:
    """Carries calls to one process, and its replies back, without blocking the server."""

    def __init__(self) -> None:
        self.labs: set[int] = set()
        self.is_used, self.is_alive = False, True
        self.helper = Helper(lab_process.__name__)
        self._calls: SimpleQueue[Call | None] = SimpleQueue()
        self._unanswered: dict[int, Future[bytes]] = {}  # A Lab is asked one thing at a time.
        self._lock = Lock()
        for carry in (self._send_calls, self._receive_replies):
            Thread(target=carry, daemon=True).start()

    def ask(self, lab: int, request: str) -> Future[bytes]:
        answer: Future[bytes] = Future()
        answer.set_running_or_notify_cancel()  # The process will reply, so it cannot be cancelled.
        with self._lock:
            if not self.is_alive:
                raise LabLostError
            self._unanswered[lab] = answer
        self._calls.put(Call(lab, request))
        return answer

    def drop(self, lab: int) -> None:
        self.labs.discard(lab)
        self._calls.put(Call(lab, None))

    def _send_calls(self) -> None:
        with suppress(*PIPE_ERRORS):
            while call := self._calls.get():
                self.helper.send(call)

    def _receive_replies(self) -> None:
        with suppress(*PIPE_ERRORS):
            while True:
                lab, answer = self.helper.receive()
                self._unanswered.pop(lab).set_result(answer)
        with self._lock:
            self.is_alive = False
        self._calls.put(None)
        self.helper.stop()
        for unanswered in self._unanswered.values():
            unanswered.set_exception(LabLostError())


class LabProxy:
    """One player's Lab, which stays in its process until it is closed."""

    def __init__(self) -> None:
        with _clients_lock:
            if sum(len(client.labs) for client in _clients) >= MOST_LABS:
                raise InputError("This server is full. Reload the page to try again.")
            self._number, self.client = next(_lab_numbers), _least_busy()
            self.client.labs.add(self._number)
            self.client.is_used = True

    def ask(self, request: str) -> Future[bytes]:
        return self.client.ask(self._number, request)

    def close(self) -> None:
        self.client.drop(self._number)


_lab_numbers = count()
_clients: list[ProcessClient] = []
_clients_lock = Lock()


def _least_busy() -> ProcessClient:
    _clients[:] = [client for client in _clients if client.is_alive]
    in_use = [client for client in _clients if client.is_used]
    fewest = min((len(client.labs) for client in in_use), default=inf)
    if fewest >= LABS_OF_ONE_PERSON and len(in_use) == len(_clients) < MOST_PROCESSES:
        _start_a_process()
    if not _clients:
        raise KeepsDyingError
    choices = _clients if fewest >= LABS_BEFORE_ANOTHER_PROCESS else in_use
    return min(choices, key=lambda client: len(client.labs))


def stop_unused_processes() -> None:
    """Stop processes whose Labs have all closed, to free their memory. Keep one running."""
    with _clients_lock:
        for client in [client for client in _clients if client.is_used and not client.labs]:
            _clients.remove(client)
            client.helper.stop()
        if not _clients:
            _start_a_process()


def _start_a_process() -> None:
    with suppress(KeepsDyingError):
        _clients.append(ProcessClient())
