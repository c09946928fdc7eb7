"""A world with its best policy and exact values, for the editor."""

import numpy as np

from qviz.exact import Solution, try_to_solve
from qviz.experiment.paths import Path, greedy_walk
from qviz.figures.boards.geometry import Geometry
from qviz.figures.boards.large_boards import LargeValueBoard, is_large, still_world_board
from qviz.figures.boards.views import Q_VALUES
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette, value_scale
from qviz.figures.comparison.path_map import path_points
from qviz.figures.traces import figure, lines, pixel_axes
from qviz.worlds import GridWorld

WALKS = 20


def solved_figure(world: GridWorld, gamma: float, geometry: Geometry, palette: Palette) -> Json:
    """The map with its optimal policy and values, or only the map if values are unbounded."""
    solution, canvas = try_to_solve(world, gamma)[0], Canvas()
    scale = value_scale(world.grid, solution)
    board = still_world_board(geometry, palette, scale)
    traces = board.with_values(*((solution.values, solution.policy) if solution else (None, None)))

    if solution and is_large(geometry):
        # Arrows may be too small to follow, so the optimal path is drawn as a line.
        colours = LargeValueBoard(geometry, palette, scale, Q_VALUES)
        for state in board.cells:
            colours.shade_cell(state, solution.values[state])
        colours.paint_rows(canvas)
        traces[:1] = canvas.filled(colours.panel, colours.backdrop())
        x, y = path_points(geometry, _best_way(solution)).T.tolist()
        traces.append(lines("best way", palette.updated, 2.5, x=x, y=y))
    size = geometry.width, geometry.height
    return figure(traces, size[0], size[1], **pixel_axes(*size))


def _best_way(solution: Solution) -> Path:
    """A sampled path of the optimal policy. A few are tried, to find one that reaches a goal."""
    world, rng = solution.world, np.random.default_rng(0)
    for _ in range(WALKS):
        path = greedy_walk(world.mdp, solution.policy.astype(float), rng)
        if not path.ends or world.grid.is_goal(int(world.mdp.next_state[path.moves[-1]])):
            break
    return path
