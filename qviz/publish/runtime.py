"""Python and NumPy for a browser: one pinned version of each, fetched once and always checked."""

import os
import shutil
import subprocess
import sys
import tarfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from qviz.errors import InputError
from qviz.page_files import Files
from qviz.text_files import explaining_write_errors, replace_file

PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
TARBALL, WHEEL = f"pyodide-{PYODIDE}.tgz", f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
NPM_ARGUMENTS = ("pack", f"pyodide@{PYODIDE}", "--ignore-scripts")
PIP_ARGUMENTS = (
    *("download", f"numpy=={NUMPY}", "--no-deps", "--only-binary=:all:"),
    *(f"--platform={PLATFORM}", f"--python-version={PYTHON}"),
)
SECONDS_TO_FETCH = 600
OR_BY_HAND = "Or fetch it on another machine, and name its folder with --runtime."


def cache_folder() -> Path:
    return Path(os.environ.get("QVIZ_CACHE") or user_cache_path("qviz"))


def read_runtime(folder: Path) -> Files:
    """From a folder with NumPy's wheel and npm's package, which may be packed or unpacked."""
    found = _in_tarball(folder / TARBALL)
    for name in SHA256:
        for place in (folder, folder / "package", folder / "node_modules" / "pyodide"):
            with suppress(OSError):
                found[name] = (place / name).read_bytes()
        if name not in found:
            source = WHEEL if name == WHEEL else f"{name}, nor {TARBALL} that holds it"
            raise InputError(
                f"{folder} has no {source}. With a network, these two commands fetch the runtime:\n"
                f"  npm {' '.join(NPM_ARGUMENTS)}\n  pip {' '.join(PIP_ARGUMENTS)}"
            )
        if sha256(found[name]).hexdigest() != SHA256[name]:
            raise InputError(
                f"{name} is damaged, or is not from Pyodide {PYODIDE} with NumPy {NUMPY}: "
                "its checksum is wrong."
            )
    return found


def cached_runtime(say: Callable[[str], object]) -> Files:
    """It is fetched if it is not in the cache, or is damaged there."""
    cache = cache_folder() / f"pyodide-{PYODIDE}-numpy-{NUMPY}"
    with suppress(InputError):
        return read_runtime(cache)
    commands = [*_npm(), *NPM_ARGUMENTS], [*_pip(), *PIP_ARGUMENTS]
    say(f"Fetching Python and NumPy for the browser (12 MB), to keep in {cache}")
    with TemporaryDirectory() as scratch:
        for tool, command in zip(("npm", "pip"), commands, strict=True):
            _fetch(tool, command, scratch)
        runtime = read_runtime(Path(scratch))
    with explaining_write_errors(f"{cache} (QVIZ_CACHE can name another place)"):
        cache.mkdir(parents=True, exist_ok=True)
    for name, data in runtime.items():
        replace_file(cache / name, partial(Path.write_bytes, data=data))
    return runtime


def _in_tarball(path: Path) -> Files:
    if not path.is_file():
        return {}
    try:
        with tarfile.open(path) as archive:
            files = (
                (member.name.removeprefix("package/"), archive.extractfile(member))
                for member in archive
            )
            return {name: file.read() for name, file in files if file and name in SHA256}
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        raise InputError(f"{path.name} is damaged or cut short.") from None


def _npm() -> list[str]:
    if not (npm := shutil.which("npm")):
        raise InputError(
            "Publishing needs npm once, to fetch Python for the browser. Install Node.js, which "
            f"has it, from https://nodejs.org. {OR_BY_HAND}"
        )
    return [npm]


def _pip() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if not (pip := shutil.which("pip") or shutil.which("pip3")):
        raise InputError(
            "Publishing needs pip once, to fetch NumPy for the browser. Install it with "
            f"python -m ensurepip. {OR_BY_HAND}"
        )
    return [pip]


def _fetch(tool: str, command: list[str], folder: str) -> None:
    try:
        ran = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
            text=True, errors="replace", timeout=SECONDS_TO_FETCH,
        )  # fmt: skip
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{tool} could not fetch the runtime: {error}") from None
    if ran.returncode:
        said = "\n".join(ran.stderr.strip().splitlines()[-6:])
        raise InputError(
            f"{tool} could not fetch the runtime. Is there a network? {OR_BY_HAND}\n{said}"
        )
