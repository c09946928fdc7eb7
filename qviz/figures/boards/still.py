"""Both boards as one ordinary Plotly figure, for a notebook or a slide."""

from qviz.figures.boards.arrangement import GAP, HEADING, arrange
from qviz.figures.boards.board import Board
from qviz.figures.boards.geometry import MARGIN
from qviz.figures.boards.large_boards import both_boards
from qviz.figures.boards.table_picture import TablePicture
from qviz.figures.boards.views import Q_VALUES, TABLE, chosen_view
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import LIGHT, value_scale
from qviz.figures.moment import RECENT_STEPS, Moment
from qviz.figures.traces import CLEAR, figure, markers, pixel_axes, texts
from qviz.figures.words.table import TableRows
from qviz.run import Run
from qviz.worlds.grid import ARROWS

NOTEBOOK, SLIDE = (1000, 460), (1600, 760)  # Width and height, in pixels.
HEADING_SIZE = 18


def still_figure(run: Run, values: str = "q", room: tuple[int, int] = NOTEBOOK) -> Json:
    grid, moment = run.world.grid, Moment(run, run.recent(RECENT_STEPS))
    chosen, view = chosen_view(run.algorithm, values)
    scale, plan = value_scale(grid, moment.solution), arrange(grid, *room)
    way, wedges = both_boards(plan.world, plan.values, LIGHT, scale, view)
    table = TableRows(run.world, LIGHT, scale, view)
    left, top = (0, plan.world.height + HEADING) if plan.stacked else (plan.world.width + GAP, 0)
    if chosen == TABLE:
        picture = TablePicture(table, (room[0] - left, room[1] - top))
        second, size = picture.traces(moment), (picture.width, picture.height)
    else:
        second, size = _traces(wedges, table, moment), (plan.values.width, plan.values.height)

    legend, q_label = wedges.wedge_scale.legend(LIGHT), run.algorithm.captions.q_label
    low = legend["low"] + ("" if view.scale else " (orange)")
    title = f"<b>{view.title}</b>" + (f", {q_label}," if view.caption == q_label else "")
    first = _traces(way, TableRows(run.world, LIGHT, scale, Q_VALUES), moment)
    traces = [
        *_placed(first, f"<b>{run.algorithm.title}</b> after {run.steps:,} steps", 0, 0),
        *_placed(second, f"{title} from {low} to {legend['high']} (blue)", left, top),
    ]
    width = max(left + size[0], plan.world.width)
    height = HEADING + max(top + size[1], plan.world.height)
    page = {"paper_bgcolor": LIGHT.background, "template": "none"}
    return figure(traces, width, height, **pixel_axes(width, height), **page)


def _traces(board: Board, table: TableRows, moment: Moment) -> list[Json]:
    """The board, with each cell's row of the table as its hover card."""
    canvas, cards = Canvas(), []
    for state in board.cells:
        board.paint_cell(canvas, moment, state)
        values = map("{} {}".format, ARROWS, table.row(moment, state)["texts"])
        cards.append("<br>".join([board.grid.place(state), *values]))
    board.paint_step(canvas, moment)
    x, y = zip(*map(board.geometry.centre, board.cells), strict=True)
    hover = markers("values", {"color": CLEAR}, x=x, y=y, hovertext=cards, hoverinfo="text")
    return [*canvas.filled(board.panel, board.figure()["data"]), hover]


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
