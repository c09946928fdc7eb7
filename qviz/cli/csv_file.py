"""The output of `qviz train --csv`: checked before training, and written atomically."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from qviz.errors import InputError
from qviz.text_files import explaining_write_errors, is_stream, replace_file, staged

if TYPE_CHECKING:
    import pandas as pd

SCREEN = "-"
OTHER_FORMATS = (".xls", ".xlsx", ".ods", ".parquet", ".json")
SHORTEST_ROW = len("0,1,1,0.0,0.0,True,dqn\n")


def is_screen(name: str) -> bool:
    """Whether this is standard output, by any name."""
    with suppress(OSError):
        return name == SCREEN or os.path.samestat(Path(name).stat(), os.fstat(sys.stdout.fileno()))
    return False


def check_csv(name: str, rows: int, inputs: Iterable[str]) -> None:
    """Raise InputError now, before training, if writing the CSV is bound to fail."""
    import pandas as pd

    path = Path(name)
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"--csv writes CSV, not {path.suffix}. End the name with .csv.")
    for source in inputs:
        with suppress(OSError):
            if name != SCREEN and path.is_file() and path.samefile(source):
                raise InputError(f"--csv would overwrite {source}. Give it another name.")
    with explaining_write_errors(name):
        if is_screen(name) or is_stream(path):
            return
        with staged(path) as trial:
            try:
                _write(pd.DataFrame({"seed": [0]}), trial)
            except ImportError:
                raise InputError(
                    f"Cannot write {name}: the library that compresses to {path.suffix} is not "
                    "installed. End the name with .csv, .gz, .bz2, .xz or .zip."
                ) from None
            is_compressed = trial.read_bytes() != b"seed\n0\n"
            if not is_compressed and rows * SHORTEST_ROW > shutil.disk_usage(trial).free:
                raise InputError(f"Cannot write {name}: the disk has no room for {rows:,} rows.")


def write_csv(rows: "pd.DataFrame", name: str) -> None:
    if is_screen(name):
        with explaining_write_errors("the CSV"):
            _write(rows, sys.stdout)
            sys.stdout.flush()
    else:
        replace_file(Path(name), lambda path: _write(rows, path))


def _write(rows: "pd.DataFrame", where: Path | TextIO) -> None:
    """pandas compresses a file as its suffix says."""
    rows.to_csv(where, index=False, lineterminator="\n")
