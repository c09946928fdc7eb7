"""Finds a change of settings that makes a run learn, by trying each on a copy of the run."""

import sys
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
# A policy can be right by luck, so it must pass this many checks in a row, in a trial of at least
# this many episodes.
CHECKS_TO_HOLD, EPISODES_TO_HOLD = 5, 100
MOST_EPISODES = 10_000
# If the unchanged run needs more episodes than this, a change of settings is better advice.
MOST_EPISODES_TO_WAIT = 3000
SLOWER_UNCOMPILED = 60
UPDATES_PER_CHECK, UPDATES_PER_STATE_CHECKED = 2000, 40


class Effort(NamedTuple):
    """Work is counted in updates and not in seconds, so that a run always gets the same advice."""

    budget: int
    rounds: tuple[int, int, int]  # A trial's total updates by the end of each round.
    unchanged: int  # For the run as it is, before any change is tried.
    per_check: float = 1.0  # Scales a check's cost, which is fewer updates where they are slow.


COMPILED = Effort(24_000_000, (20_000, 200_000, 3_000_000), 3_000_000)
# Nothing is compiled there, so this is about half a minute.
IN_A_BROWSER = Effort(1_000_000, (5_000, 30_000, 200_000), 30_000, per_check=0.05)
EFFORT = IN_A_BROWSER if sys.platform == "emscripten" else COMPILED


class Permitted(NamedTuple):
    """What the user is able to change. A lesson has only a few controls."""

    settings: Collection[str] = tuple(SETTINGS)
    reset: bool = True


@dataclass(frozen=True)
class Remedy:
    settings: Mapping[str, float] = field(default_factory=dict, hash=False)
    reset: bool = False

    def follow(self, run: Run) -> Run:
        """A copy of the run, with this remedy applied."""
        if not self.reset and (run.steps or not self.settings):
            return run.branch().set(**self.settings)
        recipe = run.recipe.restarted(run.steps)
        first = recipe.settings._replace(**self.settings)  # type: ignore[arg-type]
        return Run.from_recipe(replace(recipe, settings=first)).branch()


class TestedRemedy(NamedTuple):
    remedy: Remedy
    episodes: int
    result: Assessment  # Of the run after those episodes.


class Trial:
    """A test of one remedy, which trains a little further at each call of `advance`."""

    def __init__(self, run: Run, remedy: Remedy, now: Assessment) -> None:
        self.remedy, self.work, self.is_over = remedy, 0, False
        self.tested: TestedRemedy | None = None
        self._pieces = self._try(run, now)

    def advance(self) -> None:
        try:
            self.work += next(self._pieces)
        except (StopIteration, InputError):  # If a student's code raises, the remedy has failed.
            self.is_over = True

    def _try(self, original: Run, now: Assessment) -> Iterator[int]:
        run, remedy = self.remedy.follow(original), self.remedy
        algorithm, first_episode = run.algorithm, run.finished_episodes
        per_step = run.updates_a_step
        per_step *= 1 if algorithm.compiles else SLOWER_UNCOMPILED
        passed: list[TestedRemedy] = []
        made = (change.step for change in run.world.changes if change.step <= original.steps)
        last_scheduled = max(made, default=0)
        for episodes in CHECKS:
            if not passed and episodes > MOST_EPISODES:
                return
            while run.finished_episodes < first_episode + episodes:
                # The Lab must be able to get as far as the advice says.
                if not passed and run.steps >= algorithm.step_limit:
                    return
                before = run.steps
                run.advance(before + max(EFFORT.rounds[0] // per_step, 1), first_episode + episodes)
                yield (run.steps - before) * per_step
            then = Assessment.of(run)
            # A reset goes back to an earlier world, which is not the one that it has failed in.
            is_caught_up = run.steps >= last_scheduled
            passes = is_caught_up and then.is_well_ahead_of(now)
            passes = passes and bool(passed or run.steps <= algorithm.step_limit)
            if passed and then.world != passed[0].result.world:  # It held until the next change.
                self.tested = passed[0]
                return
            passed = [*passed, TestedRemedy(remedy, episodes, then)] if passes else []
            if len(passed) >= CHECKS_TO_HOLD and episodes >= EPISODES_TO_HOLD:
                self.tested = passed[0]
                return
            cost = UPDATES_PER_CHECK + UPDATES_PER_STATE_CHECKED * len(then.q)
            yield round(cost * EFFORT.per_check)


class Search:
    """Every remedy gets a short trial before any gets a long one. Simpler ones go first."""

    def __init__(self, run: Run, now: Assessment, permitted: Permitted) -> None:
        self.tried = 0
        self._run, self._now, self._permitted = run, now, permitted
        self._work_left = EFFORT.budget

    def find(self) -> Generator[None, None, TestedRemedy | None]:
        """Return a remedy that works, if any. Yields often, so the caller can do other work."""
        if self._now.grade == Grade.FAILING:
            unchanged = self._trial(Remedy())
            tested = yield from self._continue(unchanged, EFFORT.unchanged)
            if tested and tested.episodes <= MOST_EPISODES_TO_WAIT:
                return tested
            return (yield from self._find_a_change()) or tested
        return (yield from self._find_a_change())

    def _find_a_change(self) -> Generator[None, None, TestedRemedy | None]:
        run = self._run
        simple, thorough = simple_changes(run), thorough_changes(run)
        everything = _remedies(run, self._permitted, [*simple, *thorough], resets=(False, True))
        trials = {remedy: self._trial(remedy) for remedy in everything}
        # Only a few long trials fit in the budget, so the likeliest go first.
        likeliest = _remedies(run, self._permitted, thorough, resets=(True, False))
        for allowance, remedies in zip(
            EFFORT.rounds, (everything, everything, likeliest + everything), strict=True
        ):
            for trial in (trials[remedy] for remedy in remedies):
                if tested := (yield from self._continue(trial, allowance)):
                    return (yield from self._shortened(tested, 2 * trial.work))
        return None

    def _shortened(
        self, tested: TestedRemedy, allowance: int
    ) -> Generator[None, None, TestedRemedy]:
        """The same remedy, without any setting that turns out not to be needed."""
        for name in list(tested.remedy.settings):
            if rest := {n: value for n, value in tested.remedy.settings.items() if n != name}:
                tested = (
                    yield from self._try(replace(tested.remedy, settings=rest), allowance)
                ) or tested
        return tested

    def _trial(self, remedy: Remedy) -> Trial:
        return Trial(self._run, remedy, self._now)

    def _try(self, remedy: Remedy, allowance: int) -> Generator[None, None, TestedRemedy | None]:
        return (yield from self._continue(self._trial(remedy), allowance))

    def _continue(self, trial: Trial, allowance: int) -> Generator[None, None, TestedRemedy | None]:
        while not trial.is_over and trial.work < allowance and self._work_left > 0:
            before = trial.work
            trial.advance()
            self.tried += before == 0 < trial.work and bool(trial.remedy.settings)
            self._work_left -= trial.work - before
            yield None
        return trial.tested


def _remedies(
    run: Run, permitted: Permitted, changes: list[Candidate], resets: tuple[bool, bool]
) -> list[Remedy]:
    """A remedy for each change, keeping only settings that are new, permitted and in use."""
    remedies = []
    for reset in (each for each in resets if permitted.reset or not each):
        now = (run.settings if reset else run.settings_now)._asdict()
        for change in changes:
            settings = {
                name: SETTINGS[name].check(value)
                for name, value in change.items()
                if name in permitted.settings and run.algorithm.uses(name) and value != now[name]
            }
            settings = {n: v for n, v in settings.items() if SETTINGS[n].has_effect(now | settings)}
            if settings and (reset or not any(SETTINGS[name].restarts for name in settings)):
                remedies.append(Remedy(settings, reset))
    return list(dict.fromkeys(remedies))
