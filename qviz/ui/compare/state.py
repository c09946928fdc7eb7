"""One visitor's experiments: the one on show, and the one that is to replace it."""

from concurrent.futures import CancelledError
from dataclasses import dataclass

from qviz.errors import InputError
from qviz.experiment.classics import ExperimentSpec, classic_with
from qviz.serving.jobs import Job, TooBigError, classic_job, get_ready_for, is_quick
from qviz.ui.visitor import per_session, visitor

SECONDS_BEFORE_A_PROGRESS_BAR = 1.0


@dataclass
class CompareState:
    """An experiment that fails, or is refused or cancelled, leaves the last results on show."""

    has_begun: bool = False
    shown: Job | None = None
    running: Job | None = None
    measure: str = ""  # The one that was chosen, if any.
    problem: str = ""
    command: str = ""  # A command line for an experiment that is too big for the page.
    cancelled: str = ""  # What to say about an experiment that the visitor has just cancelled.
    needs_run: bool = False  # Whether the form has changed to one that is too large to follow.

    def start(self, spec: ExperimentSpec, is_urgent: bool = False) -> None:
        self._stop()
        self.has_begun, is_here = True, visitor().presence.is_here
        classic = classic_with(spec)
        try:
            self.running = (
                classic_job(classic) if classic else Job(spec, is_here, self.measure, is_urgent)
            )
        except InputError as error:
            self.refuse(error, spec)
            return
        if classic:  # Its results may be older than the worker.
            get_ready_for(self.running.experiment)
        if is_urgent:
            self.running.task.wait(SECONDS_BEFORE_A_PROGRESS_BAR)
        self.collect()

    def follow(self, spec: ExperimentSpec) -> None:
        """The form has changed. Run it at once, if it is small."""
        if self.running and self.running.spec == spec:
            return
        self._stop()
        if self.shown and self.shown.spec == spec and self.shown.has(self.measure):
            return
        if is_quick(spec.plan()):
            self.start(spec, is_urgent=True)
        else:
            self.needs_run = True

    def choose_measure(self, measure: str) -> None:
        """One that the results lack is found by running them again."""
        self.measure, needs_run = measure, self.needs_run
        if (job := self.latest) and not job.has(measure):
            self.start(job.spec, is_urgent=is_quick(job.experiment))
            self.needs_run = needs_run

    def cancel(self) -> None:
        if job := self.running:
            self._stop()
            self.cancelled = f"{job.episodes_done:,} of {job.experiment.rows:,} episodes had run."
            if self.shown:
                self.cancelled += " The results below are those of the previous experiment."

    def refuse(self, error: InputError, spec: ExperimentSpec | None = None) -> None:
        self._stop()
        self.has_begun, self.problem = True, str(error)
        self.command = spec.command_line() if spec and isinstance(error, TooBigError) else ""

    def _stop(self) -> None:
        if self.running:
            self.running.cancel()
        self.running, self.needs_run = None, False
        self.problem = self.command = self.cancelled = ""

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
        return self.latest.classic if self.latest and not self.needs_run else None


def compare_state() -> CompareState:
    state = per_session("compare", CompareState)
    state.collect()
    return state
