"""Loads the built-in lessons, then a teacher's. A faulty file or folder is reported and skipped."""

import re
from pathlib import Path
from typing import NamedTuple

from qviz.errors import InputError
from qviz.lessons.lesson import Lesson, parse_lesson
from qviz.text_files import decode, read_bytes

BUILT_IN = Path(__file__).parent / "builtin"
LARGEST_LESSON = 1_000_000

teachers_folders: list[Path] = []  # Only the command line adds to it.


class Library(NamedTuple):
    lessons: dict[str, Lesson]
    problems: list[str]


def read_library() -> Library:
    library = Library({}, [])
    for folder in (BUILT_IN, *teachers_folders):
        try:
            files = [file for file in folder.iterdir() if file.suffix.lower() == ".md"]
        except OSError as error:
            library.problems.append(f"{folder.name}: Cannot read this folder: {error.strerror}.")
            continue
        for file in sorted(files, key=_in_natural_order):
            # A built-in key omits the file's number, so reordering lessons keeps saved progress.
            key = file.stem.partition("-")[2] if folder == BUILT_IN else f"teacher/{file.stem}"
            try:
                text = decode(read_bytes(file, LARGEST_LESSON), LARGEST_LESSON, "A lesson")
                library.lessons[key] = parse_lesson(text, key)
            except InputError as error:
                library.problems.append(f"{file.name}: {error}")
    return library


def _in_natural_order(file: Path) -> str:
    """A sort key that orders numbers by value, so that 2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name.lower())
