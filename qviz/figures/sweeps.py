"""Value iteration, sweep by sweep, and the bound that its error stays under."""

from functools import lru_cache
from itertools import islice

import numpy as np

from qviz.exact import solve
from qviz.exact.evaluation import model_of
from qviz.figures.boards.arrangement import fit
from qviz.figures.boards.choosing import still_world_board
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette, value_scale
from qviz.figures.comparison.layout import axis, chart
from qviz.figures.traces import lines, markers, scalable
from qviz.rl.mdp import Floats
from qviz.rl.planning.iteration import sweeps
from qviz.worlds import World

MOST_SWEEPS = 30
ROOM = (420, 330)


@lru_cache(maxsize=8)
def tables(world: World, gamma: float) -> Floats:
    """The Q-table after no sweeps, one, and so on."""
    model = model_of(world)
    return np.array([np.zeros_like(model.reward), *islice(sweeps(model, gamma), MOST_SWEEPS)])


def sweep_board(world: World, gamma: float, sweep: int, palette: Palette) -> Json:
    geometry, q = fit(world, *ROOM), tables(world, gamma)[sweep]
    scale = value_scale(world, solve(world, gamma))
    board = still_world_board(geometry, palette, scale)
    return scalable(board.still_traces(q.max(axis=1), q), geometry.width, geometry.height)


def error_chart(world: World, gamma: float, sweep: int, palette: Palette) -> Json:
    errors, counts = solve(world, gamma).error(tables(world, gamma)), list(range(MOST_SWEEPS + 1))
    bound = [errors[0] * gamma**count for count in counts]
    traces = [
        lines("γᵏ × first error", palette.muted, 2, "6px,4px", x=counts, y=bound, hoverinfo="y"),
        lines("Largest error", palette.negative, 3, x=counts, y=errors.tolist(), hoverinfo="y"),
        markers(
            "now",
            {"size": 13, "color": palette.negative},
            x=[sweep],
            y=[errors[sweep]],
            showlegend=False,
        ),
    ]
    return chart(
        traces, palette, xaxis=axis("Sweeps, k", palette), yaxis=axis("Error against Q*", palette)
    )
