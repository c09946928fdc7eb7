"""Writes a site into its folder, so that visitors get the whole of the old one or of the new."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from qviz.errors import InputError
from qviz.page_files import Files
from qviz.publish.files import write_tree
from qviz.text_files import explaining_write_errors

MANIFEST = "qviz-site.json"  # It lists the files that publishing may replace or remove.
SCRATCH = ".qviz-publishing-"
LEFT_ALONE = (
    ".git",
    ".gitattributes",
    ".nojekyll",
    "CNAME",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
)
ENTRY_FILES = ("index.html", "service-worker.js")  # Visitors reach every other file through these.
MOST_NAMED = 3


def check_folder(folder: Path) -> None:
    with explaining_write_errors(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder that is new or empty.")
        ours = {*_manifest(folder)["files"], MANIFEST}
        others = (name for name in _files_in(folder) if name not in ours)
        if named := list(islice(others, MOST_NAMED)):
            raise InputError(
                f"{folder} holds files that qviz did not publish, such as {', '.join(named)}. "
                "Move them, or name a folder that is new or empty."
            )


def replace_site(folder: Path, files: Files, version: str) -> None:
    """Everything is written aside first. What follows is only renaming, with the page last."""
    check_folder(folder)
    with explaining_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(f"{SCRATCH}*"):
            shutil.rmtree(abandoned)
        old = [name for name in _files_in(folder) if name != MANIFEST]
        with TemporaryDirectory(prefix=SCRATCH, dir=folder) as scratch:
            new = Path(scratch)
            both = _listing(_manifest(folder)["version"], {*old, *files})
            write_tree(new, files | {"both": both, MANIFEST: _listing(version, files)})
            (new / "both").replace(folder / MANIFEST)  # So that an interrupted site is still ours.
            for name in [*(name for name in files if name not in ENTRY_FILES), *ENTRY_FILES]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).replace(folder / name)
            for name in set(old) - files.keys():
                _remove(folder, name)
            (new / MANIFEST).replace(folder / MANIFEST)


def _files_in(folder: Path, prefix: str = "") -> Iterator[str]:
    """A link to a folder counts as a file, so nothing beyond it is ever touched."""
    for entry in sorted(folder.iterdir()) if folder.is_dir() else ():
        if entry.name in LEFT_ALONE or entry.name.startswith(SCRATCH):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        stored = json.loads((folder / MANIFEST).read_bytes())
        return {"version": str(stored["version"]), "files": list(map(str, stored["files"]))}
    return {"version": "", "files": []}


def _listing(version: str, names: Iterable[str]) -> bytes:
    return json.dumps({"version": version, "files": sorted(names)}, indent=0).encode()


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    with suppress(OSError):  # It stops at the first folder that is not empty.
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
