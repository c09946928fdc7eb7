"""The part of a site that is the teacher's own: lessons, worlds, and the menus that list them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from qviz.algorithms import ALGORITHMS
from qviz.errors import InputError
from qviz.lab.controls import declare_controls
from qviz.lab.local import as_json
from qviz.lessons.faults import faults_in_library, pictures_of
from qviz.lessons.library import COURSE_FILE, read_course
from qviz.lessons.pictures import read_picture
from qviz.page_files import Files, under
from qviz.publish.files import zipped
from qviz.worlds import world_text
from qviz.worlds.named import named_worlds, read_worlds


def course_files(lessons: Path | None, worlds: Path | None, say: Callable[[str], object]) -> Files:
    """One file that does not open refuses them all, since nobody would be there to be told."""
    files = _lesson_files(lessons, say) if lessons else {}
    own = read_worlds(worlds) if worlds else {}
    files |= {f"worlds/{key}.toml": world_text(world).encode() for key, world in own.items()}
    controls = declare_controls(named_worlds() | own, ALGORITHMS.values())
    return {"course.zip": zipped(files), "controls.json": as_json(controls).encode()}


def _lesson_files(folder: Path, say: Callable[[str], object]) -> Files:
    """Of the folder's other files, only the pictures that a lesson shows are published."""
    library, course = read_course(folder), folder / COURSE_FILE
    library.refuse_problems()
    found = [*library.files.values(), *[course] * course.exists()]
    for fault in faults_in_library(library):
        say(f"Take care: {fault}")
    files = {file.name: file.read_bytes() for file in found}
    for source in (each for key in library.files for each in pictures_of(library.lessons[key])):
        with suppress(InputError):  # It is among the faults.
            path, data = read_picture(folder, source)
            files[path.as_posix()] = data
    return under("lessons", files)
