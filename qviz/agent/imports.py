"""Advice on a failed import. Code from tutorials often imports packages that it never uses."""

import ast
from importlib.util import find_spec


def import_advice(source: bytes, error: ModuleNotFoundError) -> str:
    tree = ast.parse(source)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {"*"}
    names: dict[str, set[str]] = {}  # For each package, the names that its imports bind.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                names.setdefault(package, set()).add(alias.asname or alias.name.partition(".")[0])

    unused = [package for package in names if not names[package] & used and not _exists(package)]
    if error.name not in unused:
        return (
            "qviz brings the world, the training loop and the charts. Unless update_q or "
            "choose_action needs that import, it can go, with the lines that use it."
        )
    return "\n".join(
        f"The import of {package} is not needed and can go: nothing in the file uses it."
        for package in unused
    )


def _exists(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ValueError:  # It is loaded, but was not found by the import system.
        return True
