"""A user's files: read as text with a limit on their size, and written whole or not at all."""

import errno
import json
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from tempfile import TemporaryDirectory

from qviz.errors import InputError, quoted


def read_bytes(path: Path, limit: int) -> bytes:
    """Read at most limit + 1 bytes, which is enough to tell that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path), 200)}: {error.strerror}.") from None


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """In order of name, with 2 before 10. Hidden files, such as macOS adds, are left out."""
    files = (file for file in folder.iterdir() if not file.name.startswith("."))
    return sorted(
        (file for file in files if file.suffix.lower() in suffixes),
        key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name.lower()),
    )


def check_size(content: str | bytes, limit: int, what: str) -> None:
    if len(content) > limit:
        raise InputError(f"{what} can be at most {limit // 1_000_000} MB.")


def decode(data: bytes, limit: int, what: str) -> str:
    check_size(data, limit, what)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as UTF-8.") from None


def replace_file(path: Path, write: Callable[[Path], object]) -> None:
    """Have `write` make a new file, which takes the place of any old one only once it is whole."""
    with explaining_write_errors(path):
        if is_stream(path):
            write(path)
            return
        with staged(path) as new:
            write(new)
            with new.open("rb+") as file:
                os.fsync(file.fileno())  # A full disk may not show until now.
            if (old := _behind_links(path)).exists():
                shutil.copymode(old, new)
                # chown needs privileges, and Windows lacks it.
                with suppress(OSError, AttributeError):
                    os.chown(new, old.stat().st_uid, old.stat().st_gid)
            new.replace(old)


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or an open descriptor, which cannot be replaced."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return not S_ISREG(path.stat().st_mode) or str(path).startswith(("/dev/std", "/dev/fd/"))
    return False


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A temporary path with the same name, on the same disk. It is removed afterwards."""
    target = _behind_links(path)
    if not target.parent.is_dir():
        folder = target.parent if path.is_symlink() else path.parent
        raise FileNotFoundError(errno.ENOENT, f"there is no folder {folder}")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(errno.EACCES, "its folder is read-only")
    with TemporaryDirectory(prefix=".qviz-", dir=target.parent) as beside:
        yield Path(beside, path.name)


@contextmanager
def explaining_write_errors(what: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader closed the pipe, as `head` does. click exits quietly.
    except OSError as error:
        raise InputError(f"Cannot write {what}: {error.strerror or error}.") from None


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))
