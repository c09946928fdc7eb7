"""A user's file as text, with a limit on its size."""

import json
from pathlib import Path

from qviz.errors import InputError, quoted


def read_bytes(path: Path, limit: int) -> bytes:
    """No more than is needed to tell that it is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(path), 200)}: {error.strerror}.") from None


def check_size(content: str | bytes, limit: int, what: str) -> None:
    if len(content) > limit:
        raise InputError(f"{what} can be at most {limit // 1_000_000} MB.")


def decode(data: bytes, limit: int, what: str) -> str:
    check_size(data, limit, what)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as UTF-8.") from None
