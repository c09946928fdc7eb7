"""A Markov chain: where a fixed policy leads from each state, and with what chance."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from qviz.rl.mdp import Bools, Floats, Ints
from qviz.rl.planning.elimination import solver_for

MOST_STATES_DENSE = 150  # Past this, SciPy's sparse solver is the faster.
MOST_STATES_WITHOUT_SCIPY = 2500
STEPS_BETWEEN_CHECKS = 32


class TooHardError(Exception):
    """Values exist, but cannot be found here. The message is fit to show to a user."""


@dataclass(frozen=True, eq=False)
class Chain:
    """Its transitions, as parallel arrays. Probability missing from a state is that of ending."""

    states: int
    source: Ints
    target: Ints
    chance: Floats

    def expected_next(self, values: Floats) -> Floats:
        """For each state, the mean value of where it leads. An ending is worth 0."""
        expected = np.bincount(self.source, self.chance * values[self.target], self.states)
        return expected.astype(np.float64, copy=False)  # With no links, NumPy gives integers.

    @cached_property
    def reversed(self) -> "Chain":
        return Chain(self.states, self.target, self.source, self.chance)

    def only(self, links: Bools) -> "Chain":
        return Chain(self.states, self.source[links], self.target[links], self.chance[links])

    def among(self, kept: Bools) -> "Chain":
        """The chain over some of the states, which are numbered afresh."""
        inner, number = self.only(kept[self.source] & kept[self.target]), np.cumsum(kept) - 1
        return Chain(int(kept.sum()), number[inner.source], number[inner.target], inner.chance)

    def distances(self, sources: Bools) -> Floats:
        """The fewest links from any source to each state: infinite where there is no way."""
        found = self._search(np.flatnonzero(sources).tolist(), {})
        distances = np.full(self.states, np.inf)
        distances[list(found)] = list(found.values())
        return distances

    def reached_from(self, sources: Bools) -> Bools:
        return np.isfinite(self.distances(sources))

    def loop_states(self, can_end: Bools) -> Ints:
        """One state from each closed loop: a set of states that is never left and never ends."""
        backward = self.reversed
        ending = backward._search(np.flatnonzero(can_end).tolist(), {})

        def unreached(candidates: Iterable[int]) -> list[int]:
            """The candidates that can reach neither an ending nor an earlier candidate."""
            found = dict(ending)
            return [s for s in candidates if s not in found and backward._search([s], found)]

        # A state that leads to no earlier candidate, and to no later one, is in a closed loop.
        return np.array(unreached(reversed(unreached(range(self.states)))), dtype=np.int64)

    def totals(self, gamma: float = 1.0) -> Callable[[Floats], Floats]:
        """A function from each state's reward to its value: it solves V = r + γ P V.

        The solver does no pivoting, so a value that is exactly 0 gets no rounding error.
        """
        if is_large := self.states > MOST_STATES_DENSE:
            with suppress(ImportError):
                return self._sparse_totals(gamma)
        if self.states > MOST_STATES_WITHOUT_SCIPY:
            raise TooHardError(
                f"In a browser, exact values for over {MOST_STATES_WITHOUT_SCIPY:,} cells cannot "
                "always be found. qviz can find them when it is installed."
            )
        transposed = np.eye(self.states) - gamma * self._dense().T
        if is_large:
            return solver_for(transposed.T)
        inverse = np.linalg.inv(transposed)
        return lambda rewards: rewards @ inverse

    def total_over(self, steps: int, rewards: Floats) -> Floats:
        """From each state, the expected sum of the rewards of its first so many steps."""
        total = np.zeros(self.states)
        if self.states <= MOST_STATES_DENSE:
            # Each binary digit doubles the steps that are counted, and may add one more.
            one_step, all_steps = self._dense(), np.eye(self.states)
            for digit in f"{steps:b}":
                total, all_steps = total + all_steps @ total, all_steps @ all_steps
                if digit == "1":
                    total, all_steps = rewards + one_step @ total, one_step @ all_steps
            return total
        expected_next = self.expected_next
        with suppress(ImportError):  # SciPy is five times as fast.
            expected_next = self._sparse().__matmul__
        for step in range(steps):
            total, before = rewards + expected_next(total), total
            if step % STEPS_BETWEEN_CHECKS == 0 and np.array_equal(total, before):
                break
        return total

    def _dense(self) -> Floats:
        """The chance of going from each state (a row) to each state (a column)."""
        chances = np.zeros((self.states, self.states))
        np.add.at(chances, (self.source, self.target), self.chance)
        return chances

    def _sparse(self) -> Any:
        from scipy.sparse import csr_array

        places = self.source.astype(np.int32), self.target.astype(np.int32)
        return csr_array((self.chance, places), shape=(self.states, self.states))

    def _sparse_totals(self, gamma: float) -> Callable[[Floats], Floats]:
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import splu

        system = (eye_array(self.states) - gamma * self._sparse()).tocsc()
        try:
            return splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
        except RuntimeError as error:
            raise np.linalg.LinAlgError(str(error)) from None

    def _search(self, sources: list[int], found: dict[int, int]) -> dict[int, int]:
        """Breadth first. It adds each new state to `found`, with its distance."""
        first, targets = self._links_by_source
        found |= dict.fromkeys(sources, 0)
        queue = deque(sources)
        while queue:
            state = queue.popleft()
            for target in targets[first[state] : first[state + 1]]:
                if target not in found:
                    found[target] = found[state] + 1
                    queue.append(target)
        return found

    @cached_property
    def _links_by_source(self) -> tuple[list[int], list[int]]:
        """Where each state's links begin, and the targets of all links in that order."""
        order = np.argsort(self.source, kind="stable")
        first = np.searchsorted(self.source[order], np.arange(self.states + 1))
        return first.tolist(), self.target[order].tolist()
