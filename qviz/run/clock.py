"""One clock for runs that are shown together."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

Steps = tuple[int, ...]  # How many steps each run has taken.


@dataclass(frozen=True)
class Clock:
    """At each tick every run takes a step, unless it is waiting at a sync point for the others.

    A jump to an episode leaves a sync point, since the runs get there in different numbers of
    steps. For one run, the time is always its number of steps.
    """

    runs: int = 1
    sync_points: tuple[Steps, ...] = ()

    @cached_property
    def _points(self) -> list[Steps]:
        return [(0,) * self.runs, *self.sync_points]

    @cached_property
    def _times(self) -> list[int]:
        return [0, *accumulate(_ticks(*pair) for pair in pairwise(self._points))]

    @property
    def last_sync(self) -> int:
        return self._times[-1]

    def steps_at(self, time: int) -> Steps:
        passed = bisect_right(self._times, time)
        steps = tuple(step + time - self._times[passed - 1] for step in self._points[passed - 1])
        is_last = passed == len(self._points)
        return steps if is_last else tuple(map(min, steps, self._points[passed]))

    def time_of(self, run: int, step: int) -> int:
        """When a run first reaches a step."""
        before = max(bisect_left(self._points, step, key=lambda point: point[run]) - 1, 0)
        return self._times[before] + step - self._points[before][run]

    def stopped_at(self, time: int) -> Self:
        """The same up to a time, and with no waiting after it."""
        return self._with(
            self.sync_points[: bisect_right(self._times, time) - 1], self.steps_at(time)
        )

    def going_on(self, time: int, steps: Steps) -> tuple[Self, int]:
        """A clock on which the runs go from where they are at `time` to `steps`, and its time."""
        later = time + _ticks(self.steps_at(time), steps)
        if self.steps_at(later) == steps:
            return self, later
        return self._with(self.stopped_at(time).sync_points, steps), later

    def _with(self, points: tuple[Steps, ...], last: Steps) -> Self:
        """With a last sync point, and without any that this makes needless."""
        whole = replace(self, sync_points=(*points, last))
        if points:
            fewer = replace(self, sync_points=(*points[:-1], last))
            if (
                fewer.last_sync == whole.last_sync
                and fewer.steps_at(whole._times[-2]) == points[-1]
            ):
                return self._with(points[:-1], last)
        without = replace(self, sync_points=points)
        return without if without.steps_at(whole.last_sync) == last else whole


def _ticks(before: Steps, after: Steps) -> int:
    return max(end - start for start, end in zip(before, after, strict=True))
