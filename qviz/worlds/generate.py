"""Random mazes and lakes, each with a way from its start to its goal."""

from dataclasses import replace
from itertools import product

from numpy.random import Generator, default_rng

from qviz.errors import InputError
from qviz.worlds.grid import DIRECTIONS, FLOOR, START, WALL, Grid, Tile
from qviz.worlds.grid_world import GridWorld
from qviz.worlds.maps import DEFAULT_TILES

HOLES = 0.25  # The chance of a hole in each cell that is off the lake's safe path.
LAKE_SLIP = 0.2
MOST_DIFFICULTY = 380_000
MOST_MAZES_DUG = 60  # At 50 × 50, about one in five is easy enough.

Cell = tuple[int, int]
Passages = dict[Cell, int]  # Each open cell's distance from the start.


def random_maze(height: int, width: int, rng: Generator) -> GridWorld:
    """A maze with one path between any two cells. Links need each seed's maze unchanged."""
    return _maze(height, width, _dig(height, width, rng))


def room_or_maze(size: int, maze: bool, seed: int) -> GridWorld:
    """Its episodes start anywhere. Links need each seed's world unchanged."""
    rng = default_rng(seed)
    grid = Grid(size, (FLOOR,) * size**2, (0,) * size)
    suggested = {"epsilon_decay": 1.0, "max_steps": 50}
    if maze:  # A step cost makes an agent try every passage. Nothing slips, so α can be 1.
        grid = replace(grid, tiles=random_maze(size, size, rng).grid.tiles, step_reward=-0.04)
        suggested |= {"alpha": 1.0, "gamma": 1.0}
    tiles = [tile if tile.kind == "wall" else START for tile in grid.tiles]
    goal = rng.choice([state for state, tile in enumerate(tiles) if tile == START])
    tiles[goal] = DEFAULT_TILES["G"]
    name = f"{'Maze' if maze else 'Open room'} {size}×{size}"
    about = "Episodes start anywhere, and the goal pays 1."
    return GridWorld(name, replace(grid, tiles=tuple(tiles)), about, suggested)


def learnable_maze(height: int, width: int, rng: Generator) -> GridWorld:
    """A random maze that Q-learning solves within the Lab's step limit, at up to 50 × 50.

    Value spreads back one cell per episode, and an episode may try most of the maze's moves. No
    setting makes up for a very long path, so such a maze is generated again.
    """
    tried = []
    for _ in range(MOST_MAZES_DUG):
        tried.append(_dig(height, width, rng))
        if _difficulty(tried[-1]) <= MOST_DIFFICULTY:
            break
    return _maze(height, width, min(tried, key=_difficulty))


def _dig(height: int, width: int, rng: Generator) -> Passages:
    """Carve a maze's passages by depth-first search from the top left."""
    _check_room(height, width)
    dug, path = {(0, 0): 0}, [(0, 0)]
    while path:
        row, column = path[-1]
        onward = [(row + 2 * down, column + 2 * right) for down, right in DIRECTIONS[:4]]
        onward = [(r, c) for r, c in onward if 0 <= r < height and 0 <= c < width]
        if not (undug := [cell for cell in onward if cell not in dug]):
            path.pop()
            continue
        path.append(undug[rng.integers(len(undug))])
        between = (row + path[-1][0]) // 2, (column + path[-1][1]) // 2
        dug[between], dug[path[-1]] = dug[row, column] + 1, dug[row, column] + 2
    return dug


def _difficulty(dug: Passages) -> int:
    """Open cells × steps to the goal. Q-learning takes up to about 2.3 times as many steps."""
    return len(dug) * dug[max(dug)]


def _maze(height: int, width: int, dug: Passages) -> GridWorld:
    cells = dict.fromkeys(dug, FLOOR) | {(0, 0): START, max(dug): Tile("end", -1.0)}
    tiles = tuple(cells.get(cell, WALL) for cell in product(range(height), range(width)))
    suggested = {"alpha": 1.0, "gamma": 1.0, "epsilon": 0.1, "max_steps": 100_000}
    grid = Grid(width, tiles, (0,) * width, step_reward=-1.0)
    return GridWorld("Random maze", grid, "Every step costs 1 until the goal.", suggested)


def random_lake(height: int, width: int, rng: Generator) -> GridWorld:
    """A lake with random holes, except on one random path and the cells below and left of it."""
    _check_room(height, width)
    row = column = 0
    safe = {(0, 0)}
    for down in rng.permutation([1] * (height - 1) + [0] * (width - 1)).tolist():
        row, column = row + down, column + 1 - down
        safe |= {(row, column), (row + 1, column), (row, column - 1)}

    cells = [(row, column) for row in range(height) for column in range(width)]
    tiles = [FLOOR if c in safe or rng.random() > HOLES else DEFAULT_TILES["H"] for c in cells]
    tiles[0], tiles[-1] = START, DEFAULT_TILES["G"]
    suggested = {"alpha": 0.1, "gamma": 0.99, "epsilon": 0.1, "initial_q": 1.0}
    grid = Grid(width, tuple(tiles), (0,) * width, slip=LAKE_SLIP)
    return GridWorld("Random lake", grid, "One move in five slips sideways.", suggested)


def _check_room(height: int, width: int) -> None:
    if max(height, width) < 3:
        raise InputError("That needs at least 3 rows or 3 columns.")
