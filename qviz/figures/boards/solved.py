"""A world with its best policy and exact values, for the editor."""

import numpy as np

from qviz.exact import Solution, try_to_solve
from qviz.exact.path import greedy_path
from qviz.exact.reachability import goal_outcomes
from qviz.figures.boards.choosing import is_large, still_world_board
from qviz.figures.boards.geometry import Geometry, joined
from qviz.figures.boards.large_boards import LargeValueBoard
from qviz.figures.boards.views import Q_VALUES
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette, value_scale
from qviz.figures.traces import figure, lines, pixel_axes
from qviz.rl.planning.path import likeliest_route
from qviz.worlds import World


def solved_figure(world: World, gamma: float, geometry: Geometry, palette: Palette) -> Json:
    """The world with its optimal policy and values, or without them if values are unbounded."""
    solution, canvas = try_to_solve(world, gamma)[0], Canvas()
    scale = value_scale(world, solution)
    board = still_world_board(geometry, palette, scale)
    traces = board.still_traces(*((solution.values, solution.policy) if solution else (None, None)))

    if solution and is_large(geometry):
        # Arrows may be too small to follow, so the optimal path is drawn as a line.
        colours = LargeValueBoard(geometry, palette, scale, Q_VALUES)
        for state in board.states:
            colours.shade_cell(state, solution.values[state])
        colours.paint_rows(canvas)
        traces[:1] = canvas.filled(colours.panel, colours.backdrop())
        traces.append(lines("best way", palette.updated, 2.5, **_best_way(solution, geometry)))
    size = geometry.width, geometry.height
    return figure(traces, size[0], size[1], **pixel_axes(*size))


def _best_way(solution: Solution, geometry: Geometry) -> Json:
    """The likeliest way to a goal or, if the optimal policy has none, wherever it leads."""
    world, arrows = solution.world, solution.policy.astype(float)
    route = likeliest_route(world.mdp, arrows, np.zeros_like(world.standable), goal_outcomes(world))
    moves = route or greedy_path(world, arrows).moves
    return joined(geometry.stroke(world.travel(move)) for move in moves)
