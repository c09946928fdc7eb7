"""Finds a change of settings that mends a run, by trying each on a copy of it."""

from collections.abc import Collection, Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from qviz.diagnosis.assessment import Assessment, Grade
from qviz.diagnosis.candidates import Candidate, simple_changes, thorough_changes
from qviz.errors import InputError
from qviz.run import Run
from qviz.settings import SETTINGS

# The episodes after which a trial is assessed.
CHECKS = (
    *(1, 2, 3, 5),
    *(digits * power for power in (1, 10, 100, 1000) for digits in (10, 15, 20, 30, 40, 50, 70)),
)
# Arrows can be right by luck, so they must stay right for this many checks, and this many episodes.
CHECKS_TO_HOLD, EPISODES_TO_HOLD = 5, 100
MOST_EPISODES = 10_000
MOST_EPISODES_TO_WAIT = 3000  # If it needs more as it is, a change that works is better advice.
# Work is counted in updates and not in seconds, so that a run always gets the same advice.
BUDGET = 24_000_000
ROUNDS = (20_000, 200_000, 3_000_000)  # What each trial may have used by the end of each.
SLOWER_UNCOMPILED = 60
UPDATES_PER_CHECK, UPDATES_PER_STATE_CHECKED = 2000, 40


class Permitted(NamedTuple):
    """What the user is able to change. A lesson has only a few controls."""

    settings: Collection[str] = tuple(SETTINGS)
    reset: bool = True


@dataclass(frozen=True)
class Remedy:
    settings: Mapping[str, float] = field(default_factory=dict, hash=False)
    reset: bool = False

    def follow(self, run: Run) -> Run:
        """A copy of the run, with this done to it."""
        if not self.reset and (run.steps or not self.settings):
            return run.branch().set(**self.settings)
        first = run.settings._replace(**self.settings)  # type: ignore[arg-type]
        return Run.from_recipe(replace(run.recipe, settings=first, changes=())).branch()


class Cure(NamedTuple):
    remedy: Remedy
    episodes: int
    result: Assessment  # After that many.


class Trial:
    """One remedy, which is run a little further each time that it is given more work."""

    def __init__(self, run: Run, remedy: Remedy, now: Assessment) -> None:
        self.remedy, self.work, self.is_over = remedy, 0, False
        self.cure: Cure | None = None
        self._pieces = self._try(run, now)

    def go_on(self) -> None:
        try:
            self.work += next(self._pieces)
        except (StopIteration, InputError):  # A student's code can fail, and that is no cure.
            self.is_over = True

    def _try(self, original: Run, now: Assessment) -> Iterator[int]:
        run, remedy = self.remedy.follow(original), self.remedy
        algorithm, first_episode = run.algorithm, run.finished_episodes
        per_step = algorithm.rule.cost(run.settings, run.visits.size)
        per_step *= 1 if algorithm.compiles else SLOWER_UNCOMPILED
        passed: list[Cure] = []
        for episodes in CHECKS:
            if not passed and episodes > MOST_EPISODES:
                return
            while run.finished_episodes < first_episode + episodes:
                # The Lab must be able to get as far as the advice says.
                if not passed and run.steps >= algorithm.step_limit:
                    return
                before = run.steps
                run.advance(before + max(ROUNDS[0] // per_step, 1), first_episode + episodes)
                yield (run.steps - before) * per_step
            then = Assessment.of(run)
            passes = then.is_well_ahead_of(now) and (passed or run.steps <= algorithm.step_limit)
            passed = [*passed, Cure(remedy, episodes, then)] if passes else []
            if len(passed) >= CHECKS_TO_HOLD and episodes >= EPISODES_TO_HOLD:
                self.cure = passed[0]
                return
            yield UPDATES_PER_CHECK + UPDATES_PER_STATE_CHECKED * len(then.q)


class Search:
    """Every remedy gets a short trial before any gets a long one. Simpler ones go first."""

    def __init__(self, run: Run, now: Assessment, permitted: Permitted) -> None:
        self.tried = 0
        self._run, self._now, self._permitted = run, now, permitted
        self._work_left = BUDGET

    def find(self) -> Generator[None, None, Cure | None]:
        """It yields often, so that its caller can do other work in between."""
        if self._now.grade == Grade.FAILING:
            unchanged = self._trial(Remedy())
            cure = yield from self._continue(unchanged, ROUNDS[-1])
            if cure and cure.episodes <= MOST_EPISODES_TO_WAIT:
                return cure
            return (yield from self._find_a_change()) or cure
        return (yield from self._find_a_change())

    def _find_a_change(self) -> Generator[None, None, Cure | None]:
        run = self._run
        simple, thorough = simple_changes(run), thorough_changes(run)
        everything = _remedies(run, self._permitted, [*simple, *thorough], resets=(False, True))
        trials = {remedy: self._trial(remedy) for remedy in everything}
        # Only a few long trials fit in the budget, so the likeliest go first.
        likeliest = _remedies(run, self._permitted, thorough, resets=(True, False))
        for allowance, remedies in zip(
            ROUNDS, (everything, everything, likeliest + everything), strict=True
        ):
            for trial in (trials[remedy] for remedy in remedies):
                if cure := (yield from self._continue(trial, allowance)):
                    return (yield from self._shortened(cure, 2 * trial.work))
        return None

    def _shortened(self, cure: Cure, allowance: int) -> Generator[None, None, Cure]:
        """The same advice, less any setting that it works as well without."""
        for name in list(cure.remedy.settings):
            if rest := {n: value for n, value in cure.remedy.settings.items() if n != name}:
                cure = (
                    yield from self._try(replace(cure.remedy, settings=rest), allowance)
                ) or cure
        return cure

    def _trial(self, remedy: Remedy) -> Trial:
        return Trial(self._run, remedy, self._now)

    def _try(self, remedy: Remedy, allowance: int) -> Generator[None, None, Cure | None]:
        return (yield from self._continue(self._trial(remedy), allowance))

    def _continue(self, trial: Trial, allowance: int) -> Generator[None, None, Cure | None]:
        while not trial.is_over and trial.work < allowance and self._work_left > 0:
            before = trial.work
            trial.go_on()
            self.tried += before == 0 < trial.work and bool(trial.remedy.settings)
            self._work_left -= trial.work - before
            yield None
        return trial.cure


def _remedies(
    run: Run, permitted: Permitted, changes: list[Candidate], resets: tuple[bool, bool]
) -> list[Remedy]:
    """The part of each change that is new, permitted, and of use to this algorithm."""
    remedies = []
    for reset in (each for each in resets if permitted.reset or not each):
        now = (run.settings if reset else run.settings_now)._asdict()
        for change in changes:
            settings = {
                name: SETTINGS[name].check(value)
                for name, value in change.items()
                if name in permitted.settings and run.algorithm.uses(name) and value != now[name]
            }
            if settings and (reset or not any(SETTINGS[name].restarts for name in settings)):
                remedies.append(Remedy(settings, reset))
    return list(dict.fromkeys(remedies))
