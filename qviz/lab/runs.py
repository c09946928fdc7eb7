"""The Lab's one or two runs, moved together by one clock."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from qviz.figures.progress import MeasuredRun
from qviz.run import Run
from qviz.saved import Bookmark
from qviz.settings import Range


class Runs(Sequence[Run]):
    """Each is exactly the run that it would be alone. The clock only says which steps to show."""

    def __init__(self, bookmark: Bookmark) -> None:
        self.measured = [MeasuredRun(Run.from_recipe(recipe)) for recipe in bookmark.recipes]
        self.clock, self.time = bookmark.clock, 0

    def __len__(self) -> int:
        return len(self.measured)

    def __getitem__(self, index: int) -> Run:  # type: ignore[override]
        return self.measured[index].run

    @property
    def step_limit(self) -> int:
        return min(run.algorithm.step_limit for run in self)

    @property
    def steps_at_a_time(self) -> int:
        return min(run.steps_at_a_time for run in self)

    def bookmark(self, time: int = 0) -> Bookmark:
        return Bookmark.of([run.recipe for run in self], time, self.clock)

    def seek(self, time: int) -> None:
        for measured, step in zip(self.measured, self.clock.steps_at(time), strict=True):
            measured.seek(step)
        self.time = time

    def train(self, ticks: int, last_episode: int) -> None:
        """Go on for some ticks at most. A run that finishes that episode waits for the other."""
        for measured in self.measured:
            measured.advance(measured.run.steps + ticks, last_episode)
        self.clock, self.time = self.clock.going_on(self.time, tuple(run.steps for run in self))

    def set(self, settings: Sequence[Mapping[str, float]]) -> None:
        """Change each run's settings. If any does change, all that came later is dropped."""
        with self._changing():
            for measured, own in zip(self.measured, settings, strict=True):
                measured.set(**own)

    def paint(self, cell: int, brush: str) -> None:
        with self._changing():
            for measured in self.measured:
                measured.paint(cell, brush)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        recipes = [run.recipe for run in self]
        try:
            yield
        finally:  # The second may refuse what the first has taken.
            if any(run.recipe is not recipe for run, recipe in zip(self, recipes, strict=True)):
                self._drop_the_future()

    def steer(self, action: int) -> None:
        """A second learner chooses for itself where it has no such action. A planner steps."""
        names = self[0].world.actions
        name = names[Range("action", 0, len(names) - 1, whole=True).check(action)]
        leader, *others = sorted(self.measured, key=lambda each: each.run.algorithm.plans)
        leader.steer(name)
        for measured in others:
            measured.drop_later_changes()
            run = measured.run
            can_follow = run.world.offered[run.state, action] and not run.algorithm.plans
            measured.steer(name if can_follow else None)
        self.clock = self.clock.stopped_at(self.time)
        self.time += 1

    def _drop_the_future(self) -> None:
        self.clock = self.clock.stopped_at(self.time)
        for measured in self.measured:
            measured.drop_later_changes()
