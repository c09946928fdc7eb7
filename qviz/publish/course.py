"""The part of a site that is the teacher's own: lessons, worlds, and the menus that list them."""

from pathlib import Path

from qviz.algorithms import ALGORITHMS
from qviz.errors import InputError
from qviz.lab.controls import declare_controls
from qviz.lab.local import as_json
from qviz.lessons.library import lesson_files, read_library
from qviz.page_files import Files
from qviz.publish.files import zipped
from qviz.worlds import world_text
from qviz.worlds.named import named_worlds, read_worlds


def course_files(lessons: Path | None, worlds: Path | None) -> Files:
    """One faulty file refuses them all, since nobody would be there to see a warning."""
    files: Files = {}
    if lessons:
        if problems := read_library(lessons).problems:
            raise InputError("\n  ".join(["Mend these lessons first:", *problems]))
        if not (found := lesson_files(lessons)):
            raise InputError(f"{lessons} has no lesson in it: no .md file.")
        files |= {f"lessons/{file.name}": file.read_bytes() for file in found}
    own = read_worlds(worlds) if worlds else {}
    files |= {f"worlds/{key}.toml": world_text(world).encode() for key, world in own.items()}
    controls = declare_controls(named_worlds() | own, ALGORITHMS.values())
    return {"course.zip": zipped(files), "controls.json": as_json(controls).encode()}
