"""Loads the built-in lessons, then a teacher's. A faulty file or folder is reported and skipped."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from qviz.algorithms import AGENT, ALGORITHMS
from qviz.errors import InputError
from qviz.lessons.lesson import Lesson, parse_lesson
from qviz.text_files import decode, files_in, read_bytes

BUILT_IN = Path(__file__).parent / "builtin"
LARGEST_LESSON = 1_000_000

teachers_folders: list[Path] = []  # Only the command line adds to it.


class Library(NamedTuple):
    lessons: dict[str, Lesson]
    problems: list[str]


def read_library(*folders: Path) -> Library:
    """With the lessons of the command line's folders, and of any that are given."""
    library = Library({}, [])
    for folder in (BUILT_IN, *teachers_folders, *folders):
        try:
            files = lesson_files(folder)
        except OSError as error:
            library.problems.append(f"{folder.name}: Cannot read this folder: {error.strerror}.")
            continue
        for file in files:
            # A built-in key omits the file's number, so reordering lessons keeps saved progress.
            key = file.stem.partition("-")[2] if folder == BUILT_IN else f"teacher/{file.stem}"
            try:
                text = decode(read_bytes(file, LARGEST_LESSON), LARGEST_LESSON, "A lesson")
                library.lessons[key] = _parsed(text, key, ALGORITHMS.get(AGENT))
            except InputError as error:
                library.problems.append(f"{file.name}: {error}")
    return library


def lesson_files(folder: Path) -> list[Path]:
    return files_in(folder, (".md",))


@lru_cache(maxsize=256)
def _parsed(text: str, key: str, agent: object) -> Lesson:
    """Every click in a lesson reads the library. What a file means also depends on any agent."""
    return parse_lesson(text, key)
