"""Loads a student's functions from a file, or accepts one that is passed in directly."""

import inspect
import os
import runpy
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from qviz.agent.binding import CHOOSE_ACTION, UPDATE_Q
from qviz.agent.errors import AgentError, describe, locate
from qviz.agent.functions import ChooseAction, UpdateQ
from qviz.agent.imports import import_advice
from qviz.agent.isolation import run_isolated
from qviz.agent.names import meanings
from qviz.agent.time_limit import OutOfTime
from qviz.errors import InputError, quoted

SECONDS_TO_LOAD = 15.0  # Its imports may be slow.
MODULE_NAME = "agent"

AgentLike = Callable[..., Any] | str | os.PathLike[str]


@dataclass(frozen=True)
class StudentCode:
    title: str  # The name of the file, or of the lone function.
    functions: Mapping[str, Callable[..., Any]]
    is_file: bool

    def update_q(self) -> UpdateQ:
        if UPDATE_Q.name not in self.functions:
            raise AgentError(
                f"No update_q was found.{self._rename('reward')} Write it as:\n  def {UPDATE_Q}:"
            )
        return UpdateQ(self.functions[UPDATE_Q.name], self.title)

    def choose_action(self) -> ChooseAction | None:
        function = self.functions.get(CHOOSE_ACTION.name)
        return ChooseAction(function, self.title) if function else None

    @property
    def no_chooser_note(self) -> str:
        return (
            f"No choose_action was found, so qviz's own ε-greedy chooses.{self._rename('epsilon')}"
        )

    @property
    def may_have_misnamed_chooser(self) -> bool:
        return CHOOSE_ACTION.name not in self.functions and bool(self._rename("epsilon"))

    def source(self, name: str) -> str:
        """A function's source, or "" if it is unavailable, as for one typed at the prompt."""
        try:
            return inspect.getsource(self.functions[name])
        except (KeyError, OSError, TypeError):
            return ""

    def _rename(self, argument: str) -> str:
        """A hint to rename any other function that takes this argument, or "" if none does."""
        alike = [
            name
            for name, function in self.functions.items()
            if inspect.isfunction(function)
            and function.__module__ == MODULE_NAME
            and name not in (UPDATE_Q.name, CHOOSE_ACTION.name)
            and argument in meanings(list(inspect.signature(function).parameters)).values()
        ]
        return f" If {' or '.join(alike)} is meant for that, rename it." if alike else ""


def load_code(agent: AgentLike, seconds: float | None = None) -> StudentCode:
    """A lone function is taken for update_q, unless it is called choose_action."""
    if callable(agent):
        title = getattr(agent, "__name__", UPDATE_Q.name)
        name = title if title == CHOOSE_ACTION.name else UPDATE_Q.name
        return StudentCode(title, {name: agent}, is_file=False)
    if not isinstance(agent, str | os.PathLike):
        raise InputError(f"An agent must be a function or a file's path, not {quoted(agent)}.")
    if not os.path.isfile(agent):  # noqa: PTH113 - Path.is_file raises for too long a name.
        raise InputError(f"There is no file {quoted(os.fspath(agent), 200)}.")
    path = Path(agent)
    defined = _run_file(path, seconds or SECONDS_TO_LOAD)
    functions = {name: each for name, each in defined.items() if callable(each)}
    return StudentCode(path.name, functions, is_file=True)


def _run_file(path: Path, seconds: float) -> dict[str, Any]:
    sys.path.append(folder := str(path.resolve().parent))  # It may import a file beside it.
    run = partial(runpy.run_path, str(path), run_name=MODULE_NAME)
    try:
        return run_isolated(run, 0, seconds)
    except (Exception, SystemExit, OutOfTime) as error:
        where = locate(error, str(path), path.name)
        raise AgentError(f"{where}: {_why_it_did_not_load(error, path, seconds)}") from None
    finally:
        if folder in sys.path:
            del sys.path[-1 - sys.path[::-1].index(folder)]


def _why_it_did_not_load(error: BaseException, path: Path, seconds: float) -> str:
    if isinstance(error, OutOfTime):
        return (
            f"the file was stopped, because it took over {seconds:g} seconds to load. Is "
            "there a loop that never ends? Put any training of your own under "
            '`if __name__ == "__main__":`.'
        )
    if isinstance(error, ModuleNotFoundError):
        return f"{error.name} is not installed.\n{import_advice(path.read_bytes(), error)}"
    return describe(error)
