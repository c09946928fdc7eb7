"""Two boards as one ordinary Plotly figure, for a notebook or a slide."""

from collections.abc import Sequence
from typing import NamedTuple

from qviz.figures.boards.arrangement import GAP, HEADING, arrange
from qviz.figures.boards.board import Board
from qviz.figures.boards.choosing import value_board, world_board
from qviz.figures.boards.geometry import MARGIN, Geometry
from qviz.figures.boards.graph_geometry import is_drawn
from qviz.figures.boards.table_picture import TablePicture
from qviz.figures.boards.views import Q_VALUES, TABLE, WORLD, chosen_view
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import LIGHT, value_scale
from qviz.figures.moment import Moment
from qviz.figures.traces import CLEAR, as_typed, figure, markers, pixel_axes, texts
from qviz.figures.words.contrast import learner_names
from qviz.figures.words.path import summary_of
from qviz.figures.words.stress import unstressed
from qviz.figures.words.table import TableRows, action_title
from qviz.run import Run

NOTEBOOK, SLIDE = (1000, 460), (1600, 760)  # Width and height, in pixels.
HEADING_SIZE = 18


class Picture(NamedTuple):
    traces: list[Json]
    width: int
    height: int
    heading: str


def still_figure(
    runs: Sequence[Run],
    views: Sequence[str] = ("q",),
    room: tuple[int, int] = NOTEBOOK,
    all_numbers: bool = True,
) -> Json:
    """One learner's world and its view of the values, or a view of each of two learners."""
    plans, names = [arrange(run.world, *room) for run in runs], learner_names(runs)
    is_column, is_alone = plans[0].layout == "column", len(runs) == 1
    views = views if is_drawn(runs[0].world) else [TABLE] * len(runs)
    space = (room[0], room[1] // 2) if is_column else (room[0] // 2, room[1])
    marks_wrong = False
    if is_alone:
        name, values = chosen_view(runs[0].algorithm, views[0])
        runs, views, marks_wrong = [runs[0]] * 2, [WORLD, name], values.against_truth
    geometries = plans[0].world, plans[0].values if is_alone else plans[1].world
    pictures = [
        _picture(
            run, view, geometry, space, all_numbers, marks_wrong, LIGHT.learners[n * (not is_alone)]
        )
        for n, (run, view, geometry) in enumerate(zip(runs, views, geometries, strict=True))
    ]
    # A wide figure has room for the path's sentence in its headings.
    headings = [picture.heading if room == SLIDE or n else "" for n, picture in enumerate(pictures)]
    for n, name in enumerate(names):
        after = f"<b>{name}</b> after {runs[n].steps:,} steps"
        headings[n] = ": ".join(filter(None, (after, headings[n])))

    first, second = pictures
    left, top = (0, first.height + HEADING) if is_column else (first.width + GAP, 0)
    traces = [
        *_placed(first.traces, headings[0], 0, 0),
        *_placed(second.traces, headings[1], left, top),
    ]
    width = max(left + second.width, first.width)
    height = HEADING + max(top + second.height, first.height)
    page = {"paper_bgcolor": LIGHT.background, "template": "none"}
    return figure(traces, width, height, **pixel_axes(width, height), **page)


def _picture(
    run: Run,
    wanted: str,
    geometry: Geometry,
    space: tuple[int, int],
    all_numbers: bool,
    marks_wrong: bool,
    colour: str,
) -> Picture:
    moment = Moment(run)
    scale, size = value_scale(run.world, moment.truth), (geometry.width, geometry.height)
    if wanted == WORLD:
        traces = []
        if is_drawn(run.world):
            board = world_board(geometry, LIGHT, scale, marks_wrong, colour, run.algorithm.plans)
            traces = _traces(board, TableRows(run.world, LIGHT, scale, Q_VALUES), moment)
        summary = summary_of(moment)
        return Picture(traces, *size, as_typed(unstressed(summary)))

    chosen, view = chosen_view(run.algorithm, wanted)
    table, q_label = TableRows(run.world, LIGHT, scale, view), run.algorithm.captions.q_label
    legend = view.shading(scale).legend(LIGHT)
    low, high = legend["low"], legend["high"]
    title = f"<b>{view.title}</b>" + (f", {q_label}," if view.caption == q_label else "")
    heading = f"{title} from {low}{' (orange)' * (low != '0')} to {high}{' (blue)' * (high != '0')}"
    if chosen == TABLE:
        picture = TablePicture(table, space)
        return Picture(picture.traces(moment), picture.width, picture.height, heading)
    wedges = value_board(geometry, LIGHT, scale, view, all_numbers)
    return Picture(_traces(wedges, table, moment), *size, heading)


def _traces(board: Board, table: TableRows, moment: Moment) -> list[Json]:
    """The board, with each cell's row of the table as its hover card."""
    canvas, cards, world = Canvas(), [], board.world
    board.paint(canvas, moment, board.states)
    for state in board.states:
        texts = table.row(moment, state)["texts"]
        values = (f"{action_title(world, a, state)} {texts[a]}" for a in world.choices[state])
        values = (f"V {text}" for text in texts) if table.view.by_state else values
        cards.append("<br>".join(map(as_typed, (world.place(state), *values))))
    x, y = zip(*map(board.geometry.centre, board.states), strict=True)
    hover = markers("values", {"color": CLEAR}, x=x, y=y, hovertext=cards, hoverinfo="text")
    return [*canvas.filled(board.panel, board.traces()), hover]


def _placed(traces: list[Json], heading: str, left: int, top: int) -> list[Json]:
    place = {"x": [left + MARGIN], "y": [top + HEADING / 2], "textposition": "middle right"}
    return [
        *(_moved(trace, left, top + HEADING) for trace in traces),
        texts("heading", HEADING_SIZE, LIGHT.text, text=[heading], **place),
    ]


def _moved(trace: Json, left: int, top: int) -> Json:
    return trace | {
        axis: [None if value is None else value + shift for value in trace[axis]]
        for axis, shift in (("x", left), ("y", top))
    }
