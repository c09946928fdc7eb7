"""The Run that a notebook's Lab shows."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Self

from qviz.run import Recipe, Run, Step
from qviz.run.timeline import NO_LIMIT


class LiveRun(Run):
    """It says when Python has changed it. A copy of it is on its own, and says nothing."""

    # A widget may be answered on another thread, so this is held during each change.
    lock: AbstractContextManager[object] = nullcontext()
    on_change: Callable[[], None] | None = None

    def follow(self, recipe: Recipe, steps: int) -> None:
        """Become the run on screen. That is no change of Python's, so it says nothing."""
        with self.lock:
            on_change, self.on_change = self.on_change, None
            try:
                if recipe != self.recipe:
                    self._begin(recipe)
                self.seek(steps)
            finally:
                self.on_change = on_change

    def step(self, action: str | int | None = None) -> Step:
        with self._changing():
            return super().step(action)

    def advance(self, last_step: int = NO_LIMIT, last_episode: int = NO_LIMIT) -> None:
        with self._changing():
            super().advance(last_step, last_episode)

    def seek(self, step: int) -> Self:
        with self._changing():
            return super().seek(step)

    def set(self, **settings: float) -> Self:
        with self._changing():
            return super().set(**settings)

    def paint(self, cells: int | Collection[int], brush: str = "wall") -> Self:
        with self._changing():
            return super().paint(cells, brush)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"lock": nullcontext(), "on_change": None}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            finally:  # Training that was interrupted has changed it too.
                if self.on_change:
                    self.on_change()
