"""Changes to a grid. Each gives a new one, so undoing is only going back to the last."""

from collections.abc import Collection
from dataclasses import replace

from qviz.errors import InputError
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.maps import SIDE

FLOOR, WALL, START = Tile("floor"), Tile("wall"), Tile("start")


def painted(grid: Grid, cells: Collection[int], tile: Tile) -> Grid:
    """The grid with a tile on these cells. If that would cover every start, one is kept."""
    cells = set(cells)
    if tile != START and cells >= set(grid.starts):
        cells.discard(grid.starts[0])
        if not cells:
            raise InputError("A world needs a start. Paint the new one first, then cover this one.")
    tiles = (tile if state in cells else old for state, old in enumerate(grid.tiles))
    return replace(grid, tiles=tuple(tiles))


def resized(grid: Grid, height: int, width: int) -> Grid:
    """Crop or pad with floor, at the bottom and right. If no start is left, one moves inside."""
    height, width = SIDE.check(height), SIDE.check(width)
    rows = [*grid.rows, *[()] * height][:height]
    tiles = [tile for row in rows for tile in (*row, *[FLOOR] * width)[:width]]
    if START not in tiles:
        row, column = divmod(grid.starts[0], grid.width)
        tiles[min(row, height - 1) * width + min(column, width - 1)] = START
    return replace(grid, width=width, tiles=tuple(tiles), wind=(*grid.wind, *[0] * width)[:width])
