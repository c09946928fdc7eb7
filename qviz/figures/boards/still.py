"""Both boards as one ordinary Plotly figure, for a notebook or a slide."""

import plotly.graph_objects as go

from qviz.figures.boards.arrangement import GAP, HEADING, arrange
from qviz.figures.boards.board import Board
from qviz.figures.boards.geometry import MARGIN
from qviz.figures.boards.large_boards import both_boards
from qviz.figures.boards.views import TABLE, chosen_view
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import LIGHT, value_scale
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.numbers import fixed
from qviz.figures.traces import CLEAR, figure, markers, pixel_axes, texts
from qviz.run import Run
from qviz.worlds.grid import ARROWS

NOTEBOOK, SLIDE = (1000, 460), (1600, 760)  # The room, in pixels.
HEADING_SIZE = 18


def still(run: Run) -> go.Figure:
    return go.Figure(still_figure(run))


def still_figure(run: Run, values: str = "q", room: tuple[int, int] = NOTEBOOK) -> Json:
    grid, moment = run.world.grid, Moment(run, run.recent(RECENT_STEPS))
    _, view = chosen_view(run.algorithm, "q" if values == TABLE else values)
    scale, plan = value_scale(grid, moment.solution), arrange(grid, *room)
    way, wedges = both_boards(plan.world, plan.values, LIGHT, scale, view)
    legend = wedges.wedge_scale.legend(LIGHT)
    low = legend["low"] + ("" if view.scale else " (orange)")
    second = (0, plan.world.height + HEADING) if plan.stacked else (plan.world.width + GAP, 0)
    boards = [
        (way, (0, 0), f"<b>{run.algorithm.title}</b> after {run.steps:,} steps"),
        (wedges, second, f"<b>{view.title}</b> from {low} to {legend['high']} (blue)"),
    ]

    traces = []
    for board, (left, top), heading in boards:
        traces += [_moved(trace, left, top + HEADING) for trace in _traces(board, moment)]
        place = {"x": [left + MARGIN], "y": [top + HEADING / 2], "textposition": "middle right"}
        traces.append(texts("heading", HEADING_SIZE, LIGHT.text, text=[heading], **place))
    width, height = (
        max(second[0] + plan.values.width, plan.world.width),
        second[1] + HEADING + plan.values.height,
    )
    page = {"paper_bgcolor": LIGHT.background, "template": "none"}
    return figure(traces, width, height, **pixel_axes(width, height), **page)


def _traces(board: Board, moment: Moment) -> list[Json]:
    canvas = Canvas()
    for state in board.cells:
        board.paint_cell(canvas, moment, state)
    board.paint_step(canvas, moment)
    return [*canvas.filled(board.panel, board.figure()["data"]), _hover(board, moment)]


def _hover(board: Board, moment: Moment) -> Json:
    x, y = zip(*map(board.geometry.centre, board.cells), strict=True)
    cards = [
        "<br>".join(
            [board.grid.place(state), *map("{} {}".format, ARROWS, map(fixed, moment.q[state]))]
        )
        for state in board.cells
    ]
    return markers("values", {"color": CLEAR}, x=x, y=y, hovertext=cards, hoverinfo="text")


def _moved(trace: Json, left: int, top: int) -> Json:
    return trace | {
        axis: [None if value is None else value + shift for value in trace[axis]]
        for axis, shift in (("x", left), ("y", top))
    }
