"""The pictures beside a lesson's file."""

import os
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from qviz.errors import InputError, quoted
from qviz.text_files import check_size, read_bytes

LARGEST_PICTURE = 2_000_000
KINDS = {f".{kind}": kind for kind in ("png", "jpeg", "gif", "webp")}
KINDS |= {".jpg": "jpeg", ".svg": "svg+xml"}


def is_local(source: str) -> bool:
    return not re.match(r"https?:|data:|//", source, re.IGNORECASE)


def read_picture(folder: Path | None, source: str) -> tuple[Path, bytes]:
    """Its path within the folder, and its bytes. Nothing outside the folder is ever read."""
    name = unquote(source)
    path, what = Path(os.path.normpath(name)), f"The picture {quoted(name, 100)}"
    if path.suffix.lower() not in KINDS or "\0" in name:
        raise InputError(f"{what} must be a file that ends in one of {', '.join(KINDS)}.")
    if not folder or path.is_absolute() or ".." in path.parts:
        raise InputError(f"{what} must be in the lesson's folder, or below it.")
    file = Path(os.path.realpath(folder / path))
    if not (os.path.isfile(file) and file.is_relative_to(os.path.realpath(folder))):  # noqa: PTH113
        raise InputError(f"{what} is not in the lesson's folder.")
    check_size(data := read_bytes(file, LARGEST_PICTURE), LARGEST_PICTURE, what)
    return path, data


def as_address(folder: Path | None, source: str) -> str:
    path, data = read_picture(folder, source)
    return f"data:image/{KINDS[path.suffix.lower()]};base64,{b64encode(data).decode()}"
