"""What can be taken away from the Lab. The player turns each answer into a download."""

import re
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import segno

from qviz.errors import InputError, unknown
from qviz.figures.boards.still import SLIDE, still_figure
from qviz.figures.canvas import Json
from qviz.figures.words.contrast import learner_names
from qviz.lab.commands import Export, Request, View
from qviz.lab.frame_encoder import FrameEncoder
from qviz.lab.learner_painter import view_shown
from qviz.lab.playback import Playback
from qviz.run import Run
from qviz.run.episodes import episode_columns, episodes_in
from qviz.run.tables import Columns, as_csv, q_columns, update_columns
from qviz.saved.file import write_run_file
from qviz.saved.link import query_to_type
from qviz.worlds import World

MOST_UPDATES = 20_000  # The latest of them; Python's run.updates() gives them all.
MOST_ANIMATED = 500  # Frames. A longer stretch skips steps.
KEPT_IN_AN_ANIMATION = ("dark", "views", "chart", "all_numbers")


def file_stem(world: World) -> str:
    """A world's name, with nothing in it that a file system could mind."""
    return "-".join(re.findall(r"[^\W_]+", world.name.lower()))[:40] or "world"


def export(playback: Playback, command: Export, request: Request) -> Json:
    """From the runs at the step on screen."""
    runs, kind, view = playback.at(request.step), command.kind, request.view
    stem = f"{file_stem(runs[0].world)}-step-{request.step}"
    if kind == "animation":
        return _animation(playback, command, view)
    if kind == "qr":
        return {"picture": qr_code(command.text), "typed": query_to_type(runs.bookmark(runs.time))}
    if kind in ("png", "svg"):
        views = [view_shown(run, view, n, len(runs) == 1) for n, run in enumerate(runs)]
        return {
            "name": f"{stem}.{kind}",
            "figure": still_figure(runs, views, SLIDE, view.all_numbers),
        }
    if kind == "run":
        return {"name": f"{stem}.json", "text": write_run_file(runs.bookmark(runs.time))}
    return {"name": f"{stem}-{kind}.csv", "text": _csv(runs, kind)}


def qr_code(link: str) -> str | None:
    """As an image's address, or None if the link is more than a code can hold."""
    try:
        code = segno.make_qr(
            link, error="L", boost_error=False
        )  # The least gives the largest dots.
    except ValueError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


def _csv(runs: Sequence[Run], kind: str) -> str:
    """Without pandas, which a Lab does not need. Two learners' rows are numbered 1 and 2."""
    tables: dict[str, Callable[[Run], Columns]] = {
        "q-table": lambda run: q_columns(run.world, run.q, run.algorithm.has_action_values),
        "episodes": lambda run: episode_columns(
            episodes_in(run.episode_log), run.settings.seed, run.algorithm.name
        ),
        "updates": lambda run: update_columns(run.world, run.recent(MOST_UPDATES)),
    }
    if kind not in tables:
        raise unknown("export", kind, tables)
    if len(runs) == 1:
        return as_csv(tables[kind](runs[0]))
    first, second = (as_csv({"learner": n, **tables[kind](run)}) for n, run in enumerate(runs, 1))
    return first + second.partition("\n")[2]


def _animation(playback: Playback, command: Export, view: View) -> Json:
    first, last = command.start, command.until
    if last <= first:
        raise InputError("An animation must end at a later step than it starts.")
    playback.check_step(last)
    runs = playback.at(first)
    chosen: dict[str, Any] = {name: getattr(view, name) for name in KEPT_IN_AN_ANIMATION}
    encoder = FrameEncoder(runs, View(**chosen))
    encoder.restart(runs, playback.grey_curve)
    steps = [*range(first, last, ceil((last - first) / (MOST_ANIMATED - 1))), last]
    return {
        "name": f"{file_stem(runs[0].world)}-steps-{first}-to-{last}.html",
        "title": f"{runs[0].world.name}: {' and '.join(learner_names(runs))}",
        "recording": {"scene": encoder.take_scene(), "frames": list(map(encoder.frame, steps))},
    }
