"""A run's distance from Q* after its episodes, measured only where a chart needs a point."""

from typing import NamedTuple

from qviz.exact import Solution, try_to_solve
from qviz.rl.mdp import Floats
from qviz.run import Run
from qviz.run.timeline import NO_LIMIT

MOST_POINTS = 128


def spacing(episodes: int) -> int:
    """How many episodes each point of a chart stands for: the least power of two that fits."""
    return 1 << max((episodes - 1) // MOST_POINTS, 0).bit_length()


class Closeness(NamedTuple):
    optimal_arrows: float
    error: float


class MeasuredRun:
    """Advances or rewinds a run, pausing it at the episodes that need measuring.

    Episode n is measured if spacing(n) divides it. That serves a chart ending at any episode,
    and takes only 64 more measures each time the run doubles in length.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.measures: dict[int, Closeness | None] = {}  # None where values are unbounded.
        self._due = 0
        self._covered = 0
        steps = run.steps
        run.seek(0)
        self._note()
        self.advance(steps)

    def seek(self, step: int) -> None:
        self.run.seek(min(step, self._covered))
        self.advance(step)

    def advance(self, last_step: int, last_episode: int = NO_LIMIT) -> None:
        while self.run.steps < last_step and self.run.finished_episodes < last_episode:
            self.run.advance(last_step, min(last_episode, self._due))
            self._note()

    def steer(self, action: int) -> None:
        self._forget_the_future()
        self.run.step(action)
        self._note()

    def set(self, **settings: float) -> None:
        recipe = self.run.recipe
        if self.run.set(**settings).recipe is not recipe:
            self._forget_the_future()

    def _forget_the_future(self) -> None:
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
            solution, _ = try_to_solve(
                run.world, run.last.gamma if run.last else run.settings.gamma
            )
            self.measures[self._due] = _measure(solution, run.q) if solution else None
            self._due = _next_measured(self._due)


def _measure(solution: Solution, q: Floats) -> Closeness:
    return Closeness(float(solution.optimal_arrows(q)), float(solution.error(q)))


def _next_measured(episode: int) -> int:
    gap = spacing(episode + 1)
    return (episode // gap + 1) * gap
