"""What can be taken away from the Lab. The player turns each answer into a download."""

import re
from math import ceil

import segno

from qviz.errors import InputError, unknown
from qviz.figures.boards.still import SLIDE, still_figure
from qviz.figures.canvas import Json
from qviz.lab.commands import Export, Request, View
from qviz.lab.frame_encoder import FrameEncoder
from qviz.lab.playback import Playback
from qviz.run import Run
from qviz.run.episodes import episode_columns
from qviz.run.tables import as_csv, q_columns, update_columns
from qviz.saved import Bookmark
from qviz.saved.file import write_run_file
from qviz.saved.link import query_to_type
from qviz.worlds import World

MOST_UPDATES = 20_000  # The latest of them; Python's run.updates() gives them all.
MOST_ANIMATED = 500  # Frames. A longer stretch skips steps.


def file_stem(world: World) -> str:
    """A world's name, with nothing in it that a file system could mind."""
    return "-".join(re.findall(r"[^\W_]+", world.name.lower()))[:40] or "world"


def export(playback: Playback, command: Export, request: Request) -> Json:
    """From the run at the step on screen."""
    run, kind = playback.at(request.step), command.kind
    stem = f"{file_stem(run.world)}-step-{run.steps}"
    if kind == "animation":
        return _animation(playback, command, request.view)
    if kind == "qr":
        typed = query_to_type(Bookmark(run.recipe, run.steps))
        return {"picture": qr_code(command.text), "typed": typed}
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
    """Without pandas, which a Lab does not need."""
    tables = {
        "q-table": lambda: q_columns(run.world, run.q),
        "episodes": lambda: episode_columns(
            run.episode_log[None], run.settings.seed, run.algorithm.name
        ),
        "updates": lambda: update_columns(run.world, run.recent(MOST_UPDATES)),
    }
    if kind not in tables:
        raise unknown("export", kind, tables)
    return as_csv(tables[kind]())


def _animation(playback: Playback, command: Export, view: View) -> Json:
    first, last = command.start, command.until
    if last <= first:
        raise InputError("An animation must end at a later step than it starts.")
    playback.check_step(last)
    run = playback.at(first)
    encoder = FrameEncoder(run, View(dark=view.dark, values=view.values))
    encoder.restart(playback.measured, playback.grey_curve)
    steps = [*range(first, last, ceil((last - first) / (MOST_ANIMATED - 1))), last]
    return {
        "name": f"{file_stem(run.world)}-steps-{first}-to-{last}.html",
        "title": f"{run.world.name}: {run.algorithm.title}",
        "recording": {"scene": encoder.take_scene(), "frames": list(map(encoder.frame, steps))},
    }
