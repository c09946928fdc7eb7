"""One visitor's experiments: the one on show, and the one that is to replace it."""

from concurrent.futures import CancelledError
from dataclasses import dataclass

from qviz.errors import InputError
from qviz.experiment.classics import CLASSICS, ExperimentSpec
from qviz.experiment.measures import EXACT_MEASURES
from qviz.serving.jobs import Job, TooBigError, classic_job, get_ready_for, is_quick
from qviz.ui.visitor import per_session, visitor

SECONDS_BEFORE_A_PROGRESS_BAR = 1.0


@dataclass
class CompareState:
    """An experiment that fails, or is refused or cancelled, leaves the last results on show."""

    has_begun: bool = False
    shown: Job | None = None
    running: Job | None = None
    problem: str = ""
    command: str = ""  # A command line for an experiment that is too big for the page.
    cancelled: str = ""  # What to say about an experiment that the visitor has just cancelled.
    needs_run: bool = False  # Whether a setting has moved, in an experiment too large to follow it.
    # The report's choices last while its results only follow the settings.
    report: int = 0
    measure: str = ""
    _is_following: bool = False

    def start(self, spec: ExperimentSpec, follows: bool = False) -> None:
        """With `follows`, it comes before others' work, and takes only the measure on show."""
        self.cancel()
        self.has_begun, self.cancelled, self._is_following = True, "", follows
        classic = next((name for name, each in CLASSICS.items() if each.spec == spec), None)
        only = {self.measure} & set(EXACT_MEASURES) if follows else None
        is_here = visitor().presence.is_here
        try:
            self.running = classic_job(classic) if classic else Job(spec, is_here, only=only)
        except InputError as error:
            self.refuse(error, spec)
            return
        if follows:
            self.running.task.wait(SECONDS_BEFORE_A_PROGRESS_BAR)
        elif classic:  # Its results may be older than the worker.
            get_ready_for(self.running.experiment)
        self.collect()

    def follow(self, spec: ExperimentSpec) -> None:
        """A setting has moved. Run the experiment again, if that is quick."""
        is_new = not self.latest or self.latest.spec != spec
        self.needs_run = is_new and not is_quick(spec.plan())
        if is_new and not self.needs_run:
            self.start(spec, follows=True)

    def choose_measure(self, measure: str) -> None:
        self.measure = measure
        if (job := self.latest) and not job.has(measure):
            self.start(job.spec, follows=True)

    def cancel(self) -> None:
        if job := self.running:
            job.cancel()
            self.cancelled = f"{job.episodes_done:,} of {job.experiment.rows:,} episodes had run."
            if self.shown:
                self.cancelled += " The results below are those of the previous experiment."
        self.running, self.problem, self.command, self.needs_run = None, "", "", False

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
            if not (self._is_following and self.shown and _is_like(job.spec, self.shown.spec)):
                self.report += 1
                self.measure = self.measure if job.is_urgent else ""
            self.shown = job

    @property
    def has_report(self) -> bool:
        """Results stay in sight while they are following a setting."""
        return bool(self.shown) and (not self.running or self._is_following)

    @property
    def latest(self) -> Job | None:
        return self.running or self.shown

    @property
    def classic(self) -> str | None:
        return self.latest.classic if self.latest else None


def _is_like(spec: ExperimentSpec, other: ExperimentSpec) -> bool:
    """Whether they have the same contenders, apart from the settings that are not swept."""
    sweeps = [{n: v for n, v in s.settings.items() if isinstance(v, list)} for s in (spec, other)]
    return spec.algorithms == other.algorithms and sweeps[0] == sweeps[1]


def compare_state() -> CompareState:
    state = per_session("compare", CompareState)
    state.collect()
    return state
