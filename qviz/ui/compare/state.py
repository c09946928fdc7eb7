"""One visitor's experiments: the one on show, and the one that is to replace it."""

from concurrent.futures import CancelledError
from dataclasses import dataclass

from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, ExperimentSpec
from qviz.serving.jobs import Job, TooBigError, classic_job
from qviz.ui.visitor import per_session, visitor


@dataclass
class CompareState:
    """An experiment that fails, or is refused or cancelled, leaves the last results on show."""

    has_begun: bool = False
    shown: Job | None = None
    running: Job | None = None
    problem: str = ""
    command: str = ""  # A command line for an experiment that is too big for the page.
    cancelled: str = ""  # What to say about an experiment that the visitor has just cancelled.

    def start(self, spec: ExperimentSpec) -> None:
        self.cancel()
        self.has_begun, self.cancelled = True, ""
        classic = next((name for name, each in CLASSICS.items() if each.spec == spec), None)
        try:
            self.running = (
                classic_job(classic) if classic else Job(spec, visitor().presence.is_here)
            )
        except InputError as error:
            self.refuse(error, spec)
        self.collect()  # A classic may be ready.

    def cancel(self) -> None:
        if job := self.running:
            job.cancel()
            self.cancelled = f"{job.episodes_done:,} of {job.experiment.rows:,} episodes had run."
            if self.shown:
                self.cancelled += " The results below are those of the previous experiment."
        self.running, self.problem, self.command = None, "", ""

    def refuse(self, error: InputError, spec: ExperimentSpec | None = None) -> None:
        self.has_begun, self.problem, self.cancelled = True, str(error), ""
        self.command = spec.command_line() if spec and isinstance(error, TooBigError) else ""

    def collect(self) -> None:
        """Put the running experiment on show, if it has finished."""
        if not (job := self.running) or not job.task.finished:
            return
        self.running, failure = None, job.task.failure
        if isinstance(failure, CancelledError):  # Dropped while the visitor was disconnected.
            self.start(job.spec)
        elif isinstance(failure, InputError):
            self.refuse(failure, job.spec)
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


def compare_state() -> CompareState:
    state = per_session("compare", CompareState)
    state.collect()
    return state
