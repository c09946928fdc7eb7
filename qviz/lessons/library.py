"""Loads the built-in lessons and a teacher's. A faulty file or folder is noted and left out."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from qviz.algorithms import AGENT, ALGORITHMS
from qviz.errors import InputError
from qviz.lessons.fields import Fields, known
from qviz.lessons.lesson import Lesson
from qviz.lessons.reader import parse_lesson
from qviz.text_files import decode, files_in, read_bytes
from qviz.toml_errors import read_toml

BUILT_IN = Path(__file__).parent / "builtin"
COURSE_FILE, TEACHERS = "course.toml", "teacher/"
LARGEST_LESSON = 1_000_000

teachers_folders: list[Path] = []  # Only the command line adds to it.


class Library(NamedTuple):
    lessons: dict[str, Lesson]  # Those that students see, in order.
    hidden: dict[str, Lesson]
    files: dict[str, Path]  # Of the teacher's lessons, even faulty ones.
    problems: list[str]  # For the teacher's eyes only.

    def refuse_problems(self) -> None:
        if self.problems:
            raise InputError("\n  ".join(["Mend these lessons first:", *self.problems]))


def read_library(*folders: Path) -> Library:
    """With the lessons of the command line's folders, and of any that are given."""
    # A built-in key omits the file's number, so reordering lessons keeps saved progress.
    built_in = {file.stem.partition("-")[2]: file for file in lesson_files(BUILT_IN)}
    own: dict[str, Path] = {}
    order, problems, lessons = list(built_in), [], {}
    for folder in (*teachers_folders, *folders):
        try:
            own |= {TEACHERS + file.stem: file for file in lesson_files(folder)}
            if (folder / COURSE_FILE).exists():
                order = _read_order(folder / COURSE_FILE, [*built_in, *own])
        except OSError as error:
            problems.append(f"{folder.name}: Cannot read this folder: {error.strerror}.")
        except InputError as error:
            problems.append(f"{COURSE_FILE}: {error}")
    for key, file in (built_in | own).items():
        try:
            lessons[key] = read_lesson(file, key)
        except InputError as error:
            problems.append(f"{file.name}: {error}")
    shown = {key: lessons.pop(key) for key in dict.fromkeys([*order, *own]) if key in lessons}
    return Library(shown, lessons, own, problems)


def read_course(folder: Path) -> Library:
    """With a folder that is meant to add a lesson, or at least to order the built-in ones."""
    library = read_library(folder)
    if not (library.files or library.problems or (folder / COURSE_FILE).exists()):
        raise InputError(f"{folder} has no lesson in it: no .md file.")
    return library


def lesson_files(folder: Path) -> list[Path]:
    return [file for file in files_in(folder, (".md",)) if not _is_a_readme(file)]


def read_lesson(file: Path, key: str) -> Lesson:
    return _parsed(_text_of(file, "A lesson"), key, file.parent, ALGORITHMS.get(AGENT))


def _is_a_readme(file: Path) -> bool:
    return file.stem.lower() == "readme" and b"+++" not in file.read_bytes()[:100].replace(
        b"\0", b""
    )


def _text_of(file: Path, what: str) -> str:
    return decode(read_bytes(file, LARGEST_LESSON), LARGEST_LESSON, what)


@lru_cache(maxsize=256)
def _parsed(text: str, key: str, folder: Path, agent: object) -> Lesson:
    """Every click in a lesson reads the library. What a file means also depends on any agent."""
    return parse_lesson(text, key, folder)


def _read_order(file: Path, keys: list[str]) -> list[str]:
    """A name is a teacher's file, with or without its .md, or else a built-in lesson."""
    fields = Fields(read_toml("It", "\n".join(_text_of(file, "It").splitlines())), "It")
    by_name = {key.removeprefix(TEACHERS): key for key in keys}
    names = (str(name).removesuffix(".md") for name in fields.take("order", list))
    fields.finish()
    return [by_name[known("lesson", name.removeprefix(TEACHERS), by_name)] for name in names]
