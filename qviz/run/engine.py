"""Runs an algorithm's loop: in Python at first, and compiled once that is worth the wait.

Both give the same numbers, so the change can come at any step.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Lock, Thread
from time import perf_counter
from typing import Any

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.rl.loop import EPISODE_COLUMNS, Position, Record, first_position, learn
from qviz.rl.rule import Rule
from qviz.settings import choose_settings
from qviz.worlds import DEFAULT_WORLD, load_world

SECONDS_BEFORE_COMPILING = 0.5
# A compiled loop cannot be interrupted, so it is given only this much to do at a time.
UPDATES_AT_A_TIME = {"python": 1_600, "compiled": 200_000}

_compiler = Lock()


class Engine:
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        self._compiled: Callable[..., tuple[Position, Record]] | None = None
        # True once compiling has begun, or if it never will.
        self._compiling = not algorithm.compiles
        self._seconds_in_python = 0.0

    @property
    def _rule(self) -> Rule:
        assert isinstance(self._algorithm.rule, Rule), "A planner has a loop of its own."
        return self._algorithm.rule

    @property
    def updates_at_a_time(self) -> int:
        return UPDATES_AT_A_TIME["compiled" if self._compiled else "python"]

    def learn(self, updates: int, *arguments: Any) -> tuple[Position, Record]:
        """Run `learn`, passing `arguments` after the rule's own. `updates` estimates the work."""
        if self._seconds_in_python > SECONDS_BEFORE_COMPILING and not self._compiling:
            self.compile()
        if self._compiled and updates > 1:  # Calling compiled code costs more than one update.
            return self._compiled(*arguments)
        started = perf_counter()
        result = learn(self._rule.update, self._rule.choose, self._rule.chooses_ahead, *arguments)
        self._seconds_in_python += perf_counter() - started
        return result

    def leave_compiling_to_caller(self) -> bool:
        """Turn off automatic compiling. Returns True if the caller must now call `compile`."""
        was_compiling, self._compiling = self._compiling, True
        return not was_compiling

    def compile(self) -> None:
        """Return once the compiled loop is ready."""
        if self._compiled or not self._algorithm.compiles:
            return
        self._compiling = True
        # Without numba it stays in Python, and gives the same numbers more slowly.
        with _compiler, suppress(ImportError):
            from qviz.compiled import compile_loop

            self._compiled = self._compiled or compile_loop(self._rule, self._example())

    def _example(self) -> tuple[Any, ...]:
        mdp, rng = load_world(DEFAULT_WORLD).mdp, np.random.default_rng(0)
        q, log = np.zeros(mdp.reward.shape[:2]), np.zeros((1, len(EPISODE_COLUMNS)))
        memory, at = self._rule.remember(q), first_position(0, 0.0)
        return mdp, q, memory, choose_settings({}, {}), rng, at, log, log, 0, 0, 0


@cache
def engine_of(algorithm: Algorithm) -> Engine:
    return Engine(algorithm)


def compile_in_background(algorithm: Algorithm) -> None:
    """Compile the algorithm's loop on a thread. Steps run in Python until it is ready."""
    if (engine := engine_of(algorithm)).leave_compiling_to_caller():
        Thread(target=engine.compile, daemon=True).start()
