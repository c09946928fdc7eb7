"""The Guide: how to read the Lab, and the code that it runs."""

import inspect
from pathlib import Path

from qviz.rl import q_learning


def guide_parts() -> tuple[str, str, str]:
    """The Markdown before the code, the code, and the Markdown after it."""
    before, after = Path(__file__).with_suffix(".md").read_text("utf-8").split("<!-- source -->")
    return before, inspect.getsource(q_learning.update), after
