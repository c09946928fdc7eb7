"""Tells a function that has not been written yet from one that is wrong."""

import ast
from importlib.resources import files
from textwrap import dedent

STARTER = files("qviz.agent") / "starter.py.txt"
PLACEHOLDERS = ("pass", "return", "return None", "raise NotImplementedError")


def starter_update() -> str:
    """The starter file's update_q, without the rest of the file."""
    parts = STARTER.read_text("utf-8").split("\n\n\n")
    return next(part for part in parts if part.startswith("def update_q")) + "\n"


def is_stub(source: str) -> bool:
    """True if the function holds only placeholders, or only what the starter file gave it."""
    try:
        (function,) = ast.parse(dedent(source)).body
    except (SyntaxError, ValueError):
        return False
    if not isinstance(function, ast.FunctionDef):
        return False
    starters = ast.parse(STARTER.read_bytes()).body
    given = [_statements(each) for each in starters if isinstance(each, ast.FunctionDef)]
    written = _statements(function)
    return written in given or all(line.partition("(")[0] in PLACEHOLDERS for line in written)


def _statements(function: ast.FunctionDef) -> list[str]:
    """The function's statements as text, leaving out any docstring or `...`."""
    return [
        ast.unparse(statement)
        for statement in function.body
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]
