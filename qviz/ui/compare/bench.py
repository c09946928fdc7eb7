"""One visitor's experiments: the one on show, and the one that is to replace it."""

from concurrent.futures import CancelledError
from dataclasses import dataclass

from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, Order
from qviz.serving.jobs import Job, TooBigError, classic_job
from qviz.ui.visitor import kept, visitor


@dataclass
class Bench:
    """An experiment that fails, or is refused or cancelled, leaves the last results on show."""

    has_begun: bool = False
    shown: Job | None = None
    running: Job | None = None
    problem: str = ""
    command: str = ""  # Runs what was too big for the page.

    def start(self, order: Order) -> None:
        self.cancel()
        self.has_begun = True
        classic = next((name for name, each in CLASSICS.items() if each.order == order), None)
        try:
            self.running = (
                classic_job(classic) if classic else Job(order, visitor().presence.is_here)
            )
        except InputError as error:
            self.refuse(error, order)
        self.collect()  # A classic may be ready.

    def cancel(self) -> None:
        if self.running:
            self.running.cancel()
        self.running, self.problem, self.command = None, "", ""

    def refuse(self, error: InputError, order: Order | None = None) -> None:
        self.has_begun, self.problem = True, str(error)
        self.command = order.command_line() if order and isinstance(error, TooBigError) else ""

    def collect(self) -> None:
        """Put the running experiment on show, if it has finished."""
        if not (job := self.running) or not job.errand.finished:
            return
        self.running, failure = None, job.errand.failure
        if isinstance(failure, CancelledError):  # Its visitor was cut off, and has come back.
            self.start(job.order)
        elif isinstance(failure, InputError):
            self.refuse(failure, job.order)
        elif failure:
            raise failure
        else:
            self.shown = job

    @property
    def latest(self) -> Job | None:
        return self.running or self.shown

    @property
    def classic(self) -> str | None:
        return self.latest.classic if self.latest else None


def visitor_bench() -> Bench:
    bench = kept("bench", Bench)
    bench.collect()
    return bench
