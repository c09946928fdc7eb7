"""How each state is encoded as a network's input."""

from functools import lru_cache

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import Floats
from qviz.worlds import GridWorld, World
from qviz.worlds.grid import Grid

MOST_INPUTS = 1000
SPREAD = 2  # Coordinates run from minus this to plus this.


@lru_cache(maxsize=8)
def inputs_of(world: World, kind: str) -> Floats:
    """An input vector for each state. Any world but a grid uses one-hot."""
    if isinstance(world, GridWorld) and kind == "coordinates":
        return coordinates(world.grid)
    states = len(world.standable)
    if states > MOST_INPUTS:
        raise InputError(
            f"A network takes at most {MOST_INPUTS:,} inputs, and one for each state here "
            f"would be {states:,}. Use coordinates, or a smaller world."
        )
    return (
        pixels(world.grid) if isinstance(world, GridWorld) and kind == "pixels" else np.eye(states)
    )


def coordinates(grid: Grid) -> Floats:
    rows, columns = (np.linspace(-SPREAD, SPREAD, side) for side in (grid.height, grid.width))
    return np.array([(row, column) for row in rows for column in columns])


def pixels(grid: Grid) -> Floats:
    """A grey picture, a pixel to a cell: the map, faint, with the agent as a soft bright spot.

    A sharp spot would be one-hot again. A soft one looks alike from neighbouring cells.
    """
    scenery = [-1 if tile.kind == "wall" else np.sign(tile.reward) / 2 for tile in grid.tiles]
    row, column = np.divmod(np.arange(len(grid.tiles)), grid.width)
    squared_distance = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    picture: Floats = np.array(scenery) / 4 + np.exp(-squared_distance / 4)
    return picture
