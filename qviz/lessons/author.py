"""What a lesson's author is told, by `qviz check` and in the terminal of a running server."""

import sys
from pathlib import Path

from qviz.errors import InputError, quoted
from qviz.lessons.faults import faults_in_library
from qviz.lessons.library import TEACHERS, Library, read_course, read_lesson, read_library
from qviz.lessons.marks import in_points

_told: set[str] = set()


def tell_the_teacher() -> Library:
    """The library as it now is. What has newly gone wrong in it is printed on stderr."""
    library = read_library()
    wrong = [*(f"left out {each}" for each in library.problems), *faults_in_library(library)]
    for said in (said for said in wrong if said not in _told):
        print(f"qviz: {said}", file=sys.stderr, flush=True)
    _told.intersection_update(wrong)
    _told.update(wrong)
    return library


def check_lessons(path: Path) -> bool:
    """Print what a lesson holds, or each in a folder, and what is wrong. True if nothing is."""
    library = _library_at(path)
    for key, lesson in library.lessons.items():
        if key in library.files:
            count = len(lesson.questions)
            asked = f"{count} question{'s' * (count != 1)} for {in_points(lesson.points)}"
            print(f"{library.files[key].name}: “{lesson.title}”, with {asked}.")
    if library.hidden:
        print(f"Hidden: {', '.join(library.hidden)}.")
    wrong = [*library.problems, *faults_in_library(library)]
    print("\n  ".join(["To mend:", *wrong]) if wrong else "Nothing to mend.")
    return not wrong


def _library_at(path: Path) -> Library:
    if not path.exists():
        raise InputError(f"There is no {quoted(str(path), 200)}.")
    if path.suffix.lower() == ".md" and not path.is_dir():
        key = TEACHERS + path.stem
        try:
            return Library({key: read_lesson(path, key)}, {}, {key: path}, [])
        except InputError as error:
            return Library({}, {}, {key: path}, [f"{path.name}: {error}"])
    return read_course(path if path.is_dir() else path.parent)
