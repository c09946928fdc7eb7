"""What can be taken away from the Lab. The player turns each answer into a download."""

import re
from math import ceil

import segno

from qviz.errors import InputError
from qviz.figures.boards.still import SLIDE, still_figure
from qviz.figures.canvas import Json
from qviz.lab.request import Request, View
from qviz.lab.take import Take
from qviz.lab.tape import Tape
from qviz.run import Run
from qviz.saved import Bookmark
from qviz.saved.file import write_run_file
from qviz.saved.link import query_to_type
from qviz.worlds import World

MOST_UPDATES = 20_000  # The latest of them; Python's run.updates() gives them all.
MOST_ANIMATED = 500  # Frames. A longer stretch skips steps.


def file_stem(world: World) -> str:
    """A world's name, with nothing in it that a file system could mind."""
    return "-".join(re.findall(r"[^\W_]+", world.name.lower()))[:40] or "world"


def export(take: Take, request: Request) -> Json:
    """From the run at the step on screen."""
    run, kind = take.on_screen(), request.kind
    stem = f"{file_stem(run.world)}-step-{run.steps}"
    if kind == "animation":
        return _animation(take, request)
    if kind == "qr":
        typed = query_to_type(Bookmark(run.recipe, run.steps))
        return {"picture": qr_code(request.text), "typed": typed}
    if kind in ("png", "svg"):
        return {"name": f"{stem}.{kind}", "figure": still_figure(run, request.view.values, SLIDE)}
    if kind == "run":
        return {"name": f"{stem}.json", "text": write_run_file(Bookmark(run.recipe, run.steps))}
    return {"name": f"{stem}-{kind}.csv", "text": _csv(run, kind)}


def qr_code(link: str) -> str | None:
    """As an image's address, or None if the link is more than a code can hold."""
    try:
        code = segno.make_qr(
            link, error="L", boost_error=False
        )  # The least gives the largest dots.
    except ValueError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


def _csv(run: Run, kind: str) -> str:
    if kind == "updates":
        table = run.updates(MOST_UPDATES)
    else:
        table = run.episodes if kind == "episodes" else run.q_table()
    return table.to_csv(index=False, lineterminator="\n")


def _animation(take: Take, request: Request) -> Json:
    run, first, last = take.run, request.start, request.until
    if last <= first:
        raise InputError("An animation must end at a later step than it starts.")
    take.measured.seek(first)
    view = View(dark=request.view.dark, values=request.view.values)
    tape = Tape(take.measured, view, take.returns_before)
    steps = [*range(first, last, ceil((last - first) / (MOST_ANIMATED - 1))), last]
    return {
        "name": f"{file_stem(run.world)}-steps-{first}-to-{last}.html",
        "title": f"{run.world.name}: {run.algorithm.title}",
        "recording": {"scene": tape.take_scene(), "frames": [tape.frame(step) for step in steps]},
    }
