"""A run's distance from what it is heading for, measured only where a chart needs a point."""

from functools import lru_cache
from typing import NamedTuple

from qviz.errors import InputError
from qviz.exact import Solution
from qviz.run import Run
from qviz.run.timeline import NO_LIMIT

MOST_POINTS = 128


def spacing(episodes: int) -> int:
    """How many episodes each point of a chart stands for: the least power of two that fits."""
    return 1 << max((episodes - 1) // MOST_POINTS, 0).bit_length()


class Closeness(NamedTuple):
    arrows: float  # The share that are optimal.
    error: float


def epsilon_allowed_for(run: Run) -> float:
    """0, unless it is on-policy. A decaying ε is rounded, since each ε needs a solution."""
    epsilon = run.epsilon_learned
    return epsilon if epsilon == run.settings.epsilon else round(epsilon, 2)


def heading_for(run: Run, as_it_was: bool = False) -> Solution | None:
    """Its exact values, now or in its last step. An on-policy learner's allow for its ε."""
    problem = (run.last_world, run.last_settings) if as_it_was else (run.world, run.settings)
    truth, _ = run.algorithm.truth(*problem)
    return truth and _while_exploring(truth, epsilon_allowed_for(run))


@lru_cache(maxsize=64)
def _while_exploring(solution: Solution, epsilon: float) -> Solution | None:
    try:
        return solution.while_exploring(epsilon)
    except InputError:  # At γ = 1, episodes may be too long for the solver.
        return None


class MeasuredRun:
    """Advances or rewinds a run, pausing it at the episodes that need measuring.

    Episode n is measured if spacing(n) divides it. That serves a chart ending at any episode,
    and takes only 64 more measures each time the run doubles in length.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.measures: dict[int, Closeness | None] = {}  # None where values are unbounded.
        self._due, self._covered = NO_LIMIT, NO_LIMIT
        # An on-policy learner's measures are costly, so it is replayed if they are wanted.
        if not run.algorithm.rule.on_policy:
            self.start_measuring()

    def start_measuring(self) -> None:
        if self._due == NO_LIMIT:
            self._due, self._covered, steps = 0, 0, self.run.steps
            self.run.seek(0)
            self._note()
            self.advance(steps)

    def seek(self, step: int) -> None:
        self.run.seek(min(step, self._covered))
        self.advance(step)

    def advance(self, last_step: int, last_episode: int = NO_LIMIT) -> None:
        while self.run.steps < last_step and self.run.finished_episodes < last_episode:
            self.run.advance(last_step, min(last_episode, self._due))
            self._note()

    def steer(self, action: str | None) -> None:
        self._forget_the_future()
        self.run.step(action)
        self._note()

    def set(self, **settings: float) -> None:
        recipe = self.run.recipe
        if self.run.set(**settings).recipe is not recipe:
            self._forget_the_future()

    def paint(self, cell: int, brush: str) -> None:
        recipe = self.run.recipe
        if self.run.paint(cell, brush).recipe is not recipe:
            self._forget_the_future()

    def drop_later_changes(self) -> None:
        self.run.drop_later_changes()
        self._forget_the_future()

    def _forget_the_future(self) -> None:
        if self._due == NO_LIMIT:
            return
        finished = self.run.finished_episodes
        for episode in [episode for episode in self.measures if episode > finished]:
            del self.measures[episode]
        self._covered = self.run.steps
        self._due = _next_measured(finished) if self.run.steps else 0
        self._note()

    def _note(self) -> None:
        run = self.run
        self._covered = max(self._covered, run.steps)
        if run.finished_episodes == self._due:
            solution = heading_for(run, as_it_was=True)
            self.measures[self._due] = _measure(solution, run) if solution else None
            self._due = _next_measured(self._due)


def _measure(solution: Solution, run: Run) -> Closeness:
    return Closeness(float(solution.optimal_arrows(run.arrows)), float(solution.error(run.q)))


def _next_measured(episode: int) -> int:
    gap = spacing(episode + 1)
    return (episode // gap + 1) * gap
