"""Changes to a grid. Each gives a new one, so undoing is only going back to the last."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from qviz.errors import InputError, unknown
from qviz.worlds.grid import FLOOR, START, WALL, Grid, Tile
from qviz.worlds.grid_world import GridWorld
from qviz.worlds.maps import SIDE
from qviz.worlds.world import World

LIVE_BRUSHES = ("wall", "floor", "goal")


def painted(grid: Grid, cells: Sequence[int], tile: Tile) -> Grid:
    """The grid with a tile on these cells. If that would cover every start, one is kept.

    A jump goes from the first of the cells to the last.
    """
    if tile.kind == "jump":
        if len(cells) < 2 or cells[-1] >= len(grid.tiles):
            raise InputError("Drag from the cell that jumps to the cell that it lands on.")
        cells, tile = cells[:1], tile._replace(to=cells[-1])
    covered = set(cells)
    if tile != START and covered >= set(grid.starts):
        covered.discard(grid.starts[0])
        if not covered:
            raise InputError("A world needs a start. Paint the new one first, then cover this one.")
    tiles = (tile if state in covered else old for state, old in enumerate(grid.tiles))
    return replace(grid, tiles=tuple(tiles))


def painted_during_a_run(world: World, cells: Collection[int], brush: str) -> dict[int, Tile]:
    """The tiles that change. Walls come and go only on open ground, and the best goal moves."""
    if brush not in LIVE_BRUSHES:
        raise unknown("brush", brush, LIVE_BRUSHES)
    if not isinstance(world, GridWorld):
        raise InputError(f"{world.name} has no map to paint on.")
    grid = world.grid
    for cell in cells:
        if cell not in range(len(grid.tiles)):
            raise InputError(f"This map has cells 0 to {len(grid.tiles) - 1:,}, not {cell!r}.")
        is_spare_start = grid.tiles[cell] == START and len(grid.starts) > 1
        if grid.tiles[cell] not in (FLOOR, WALL) and not is_spare_start:
            raise InputError(f"The {grid.name(cell)} in {grid.place(cell)} cannot be painted over.")
    if brush != "goal":
        tile = Tile(brush)  # type: ignore[arg-type]
        return {int(c): tile for c in cells if (grid.tiles[c] == WALL) != (tile == WALL)}
    if (goal := _goal(grid)) is None or len(cells) != 1:
        raise InputError("A goal can be moved to one cell, in a world whose goal is not an exit.")
    return {goal: FLOOR, int(next(iter(cells))): grid.tiles[goal]}


def brushes_for(world: World) -> list[str]:
    """Those that can be used during a run."""
    if not isinstance(world, GridWorld):
        return []
    return [brush for brush in LIVE_BRUSHES if brush != "goal" or _goal(world.grid) is not None]


def _goal(grid: Grid) -> int | None:
    goals = (cell for cell, tile in enumerate(grid.tiles) if tile.kind == "end")
    return max(filter(grid.is_goal, goals), key=lambda cell: grid.tiles[cell].reward, default=None)


def resized(world: GridWorld, height: int, width: int) -> GridWorld:
    """Crop or pad with floor, at the bottom and right. Its later maps get the same size."""
    size, changes = (SIDE.check(height), SIDE.check(width)), list(world.changes)
    for index, change in enumerate(changes):
        if change.tiles:
            later = _resized(replace(world.grid, tiles=tuple(change.tiles.values())), *size)
            changes[index] = replace(change, tiles=dict(enumerate(later.tiles)))
    return replace(world, grid=_resized(world.grid, *size), changes=tuple(changes))


def _resized(grid: Grid, height: int, width: int) -> Grid:
    """If no start is left, one moves inside."""
    rows = [*grid.rows, *[()] * height][:height]
    tiles = [tile for row in rows for tile in (*row, *[FLOOR] * width)[:width]]
    for cell, tile in enumerate(tiles):
        if tile.kind == "jump":
            row, column = divmod(tile.to, grid.width)
            if row >= height or column >= width:
                raise InputError(f"A jump lands in {grid.place(tile.to)}, which would be cut off.")
            tiles[cell] = tile._replace(to=row * width + column)
    if START not in tiles:
        row, column = divmod(grid.starts[0], grid.width)
        tiles[min(row, height - 1) * width + min(column, width - 1)] = START
    return replace(grid, width=width, tiles=tuple(tiles), wind=(*grid.wind, *[0] * width)[:width])
