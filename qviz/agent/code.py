"""Loads a student's file, and calls it so that it is repeatable and its faults are readable."""

import inspect
import random
import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from qviz.errors import InputError, quoted

_global_generators = Lock()  # They belong to the whole process, and visitors take turns.


class AgentError(InputError):
    """The student's code raised an exception, or gave something unusable."""


class Table(np.ndarray):
    """Tutorials treat a row as a list or as an array. This is both."""

    def index(self, value: float) -> int:
        return list(self).index(value)

    def count(self, value: float) -> int:
        return list(self).count(value)


@dataclass(frozen=True)
class StudentCode:
    path: Path
    _update_q: Callable[..., Any]
    _choose_action: Callable[..., Any] | None

    @property
    def chooses(self) -> bool:
        return self._choose_action is not None

    @property
    def source(self) -> str:
        return inspect.getsource(self._update_q)

    def update_q(self, seed: int, Q: np.ndarray, *rest: float) -> Any:
        """The rest is state, action, reward, next_state, alpha and gamma."""
        return self._call(self._update_q, seed, Q.view(Table), *rest)

    def choose_action(self, seed: int, Q: np.ndarray, state: int, epsilon: float) -> int:
        assert self._choose_action
        actions = Q.shape[1]
        action = self._call(self._choose_action, seed, Q.view(Table), state, actions, epsilon)
        if not isinstance(action, Integral) or not 0 <= int(action) < actions:
            raise AgentError(
                f"choose_action must give an action from 0 to {actions - 1}, not {quoted(action)}."
            )
        return int(action)

    def _call(self, function: Callable[..., Any], seed: int, *arguments: Any) -> Any:
        # What it prints goes to stderr, so that it cannot spoil JSON or CSV.
        with _global_generators, redirect_stdout(sys.stderr):
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002 - tutorials use this one.
            try:
                return function(*arguments)
            except (Exception, SystemExit) as error:
                raise _readable(error, self.path) from None


def load_code(path: Path) -> StudentCode:
    if not path.is_file():
        raise InputError(f"There is no file {quoted(str(path), 200)}.")
    try:
        with redirect_stdout(sys.stderr):
            defined = runpy.run_path(str(path), run_name="agent")
    except (Exception, SystemExit) as error:
        raise _readable(error, path) from None
    if not callable(defined.get("update_q")):
        raise AgentError(
            f"{path.name} must define update_q(Q, state, action, reward, next_state, alpha, gamma)."
        )
    return StudentCode(path, defined["update_q"], defined.get("choose_action"))


def _readable(error: BaseException, path: Path) -> AgentError:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    what = str(error)
    if isinstance(error, SyntaxError):
        lines, what = [error.lineno], error.msg
    where = f"{path.name}, line {lines[-1]}" if lines else path.name
    return AgentError(f"{where}: {type(error).__name__}: {what}")
