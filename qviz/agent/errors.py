"""Describes an error in a student's code, with the line that caused it."""

import traceback

from qviz.agent.table import WHAT_Q_IS, is_about_the_table
from qviz.errors import InputError


class AgentError(InputError):
    """The student's code raised an exception, or gave something unusable."""


class WrongResultError(AgentError):
    """The student's code ran, but did not do what Q-learning does."""


def locate(error: BaseException, filename: str, title: str) -> str:
    """Such as "mine.py, line 6": the innermost of the student's own lines."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines = [error.lineno]
    return f"{title}, line {lines[-1]}" if lines and lines[-1] else title


def describe(error: BaseException) -> str:
    what = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, EOFError):
        what = "input() has nobody to ask. qviz gives your function all that it needs."
    elif isinstance(error, SystemExit):
        what = "the code called exit()."
    words = f"{type(error).__name__}: {what}" if what else type(error).__name__
    return f"{words}\n{WHAT_Q_IS}" if is_about_the_table(error) else words
