"""A run at one step, holding all that the pictures of it need."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from math import isfinite, isnan, nan

import numpy as np

from qviz.errors import InputError
from qviz.exact import try_to_solve
from qviz.exact.path import Path, greedy_path
from qviz.rl.mdp import Floats
from qviz.run import Run


class Moment:
    def __init__(self, run: Run, hide: bool = False) -> None:
        """With `hide`, the last move is shown without its update, so that can be predicted."""
        self.run = run
        self.recent = run.step_log
        self.changes = [c for c in run.recipe.changes if c.settings and c.step <= run.steps]
        self.last = run.last
        self.q = run.q
        self.visits = run.visits
        self.detail = run.detail
        self.hidden = hide and run.algorithm.predictable and self.last is not None
        if self.hidden and self.last:
            self.q[self.last.state, self.last.action] = self.last.old
        self.solution, self.unbounded = try_to_solve(run.world, run.settings.gamma)
        self._greedy: dict[int, list[int]] = {}
        self.updated, self.sources = self._updated(), self._sources()

    def greedy(self, state: int) -> list[int]:
        """The arrows to draw: every action tied for best, but none if they all tie."""
        if (best := self._greedy.get(state)) is None:
            best = self._greedy[state] = best_actions(self.q[state].tolist())
        return best

    def wrong(self, state: int) -> list[int]:
        """The arrows that are not optimal."""
        if not self.solution or not isfinite(self.solution.values[state]):
            return []
        return [action for action in self.greedy(state) if not self.solution.optimal[state, action]]

    @cached_property
    def path(self) -> Path:
        return greedy_path(self.run.world, self.q)

    @cached_property
    def exact_q(self) -> Floats:
        """Q*, with NaN where it has no bound."""
        return self._bounded(self.solution.q if self.solution else None)

    @cached_property
    def soft_q(self) -> Floats:
        """The values that an on-policy method converges to, if ε stays as it is now."""
        with suppress(InputError):  # At γ = 1, episodes may be too long for the solver.
            return self._bounded(self.solution.soft_q(self.run.epsilon) if self.solution else None)
        return self._bounded(None)

    def _bounded(self, q: Floats | None) -> Floats:
        return np.full_like(self.q, nan) if q is None else np.where(np.isfinite(q), q, nan)

    def _updated(self) -> tuple[int, int] | None:
        """The entry whose update the equation shows."""
        step = self.last
        if step is None or isnan(step.td_error):
            return None
        return self.detail.entry or (step.state, step.action)

    def _sources(self) -> list[int]:
        """The next state's actions whose values the last update's target used."""
        step = self.last
        if step is None or step.done or self.hidden:
            return []
        if self.detail.sources is not None:
            return list(self.detail.sources)
        before = self.q[step.next_state].tolist()
        if step.next_state == step.state:
            before[step.action] = step.old
        return best_actions(before) or list(range(len(before)))


def best_actions(values: Sequence[float]) -> list[int]:
    highest = max(filterfalse(isnan, values), default=nan)
    best = [action for action, value in enumerate(values) if value == highest]
    return best if len(best) < len(values) else []
