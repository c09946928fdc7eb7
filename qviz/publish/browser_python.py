"""The Python that a visitor downloads: Pyodide, NumPy, most of qviz, and what that needs."""

import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from qviz.errors import InputError
from qviz.page_files import PACKAGE, Files, read_tree
from qviz.publish.files import unzipped, write_tree, zipped
from qviz.publish.runtime import WHEEL

LIBRARIES = ("segno", "markdown-it-py", "mdurl", "mdit-py-plugins", "latex2mathml")  # Pure Python.
NOT_IN_A_BROWSER = (
    "cli/",
    "ui/",
    "serving/",
    "publish/",
    "notebook/",
    "player/",
    "site/page/",
    "_site/",
)
NUMPY_NOT_NEEDED = {"tests", "f2py", "include"}
SECONDS_TO_COMPILE = 300


def python_files(runtime: Files) -> Files:
    """Its modules are named .js, since many web spaces give .mjs a type that browsers refuse."""
    packages = _numpy(runtime) | library_files() | qviz_files()
    stdlib = unzipped(runtime["python_stdlib.zip"])
    for name, bytecode in _bytecode(runtime, packages).items():
        if name.startswith("qviz/"):  # Its source is shown, so it stays.
            source = PurePosixPath(name)
            packages[f"{source.parent}/__pycache__/{source.stem}.cpython-314.pyc"] = bytecode
        else:
            files = stdlib if name in stdlib else packages
            del files[name]
            files[f"{name}c"] = bytecode
    pyodide = {name.replace(".mjs", ".js"): data for name, data in runtime.items() if name != WHEEL}
    return pyodide | {"python_stdlib.zip": zipped(stdlib), "packages.zip": zipped(packages)}


def qviz_files() -> Files:
    files = read_tree(PACKAGE).items()
    return {f"qviz/{name}": data for name, data in files if not name.startswith(NOT_IN_A_BROWSER)}


def library_files() -> Files:
    return {
        file.as_posix(): file.read_binary()
        for name in LIBRARIES
        for file in distribution(name).files or ()
        if file.parts[0] != ".." and (file.suffix in (".py", ".txt") or file.name == "METADATA")
    }


def can_compile() -> bool:
    return shutil.which("node") is not None


def _numpy(runtime: Files) -> Files:
    return {
        name: data
        for name, data in unzipped(runtime[WHEEL]).items()
        if name.startswith("numpy/")
        and name.endswith((".py", ".so"))
        and not NUMPY_NOT_NEEDED & set(name.split("/"))
    }


def _bytecode(runtime: Files, packages: Files) -> Files:
    """Each module that the site imports, compiled so that it starts sooner, by its source's path.

    Only the same version of Python can make it, so Pyodide is run here, under Node.js.
    """
    if not (node := shutil.which("node")):
        return {}
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), runtime | {"packages.zip": zipped(packages)})
        here = Path(__file__).parent
        shutil.copy(here / "compile.js", Path(scratch, "compile.mjs"))
        shutil.copy(here / "compile.py", scratch)
        ran = subprocess.run(
            [node, "compile.mjs"], cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True,
            text=True, errors="replace", timeout=SECONDS_TO_COMPILE,
        )  # fmt: skip
        if ran.returncode:
            raise InputError(
                "Node.js could not run the site's Python. Install version 20 or newer, from "
                f"https://nodejs.org.\n{ran.stderr.strip()[-600:]}"
            )
        return unzipped(Path(scratch, "bytecode.zip").read_bytes())
