"""A world's values and arrows, for a terminal."""

import math
from itertools import compress

from qviz.figures.numbers import fixed, plain
from qviz.rl.mdp import Bools, Floats
from qviz.worlds import GridWorld, World
from qviz.worlds.grid import ARROWS, Grid

MOST_LISTED = 64


def text_map(world: World, values: Floats, arrows: Bools) -> str:
    if isinstance(world, GridWorld):
        return _map(world.grid, values, arrows)
    lines = [
        f"state {state:<3} {'·' if math.isnan(value) else fixed(value):>9}  "
        + ("" if best.all() else ", ".join(compress(world.actions, best)))
        for state, (value, best) in enumerate(zip(values[:MOST_LISTED], arrows, strict=False))
    ]
    more = [f"and {len(values) - len(lines):,} more: see --json"] * (len(values) > len(lines))
    return "\n".join(line.rstrip() for line in lines + more)


def _map(grid: Grid, values: Floats, arrows: Bools) -> str:
    """Each cell's tied arrows (none where all four tie) above its value (a dot if NaN)."""
    cells = [_cell(grid, state, values[state], arrows[state]) for state in range(len(grid.tiles))]
    width = max(len(text) for cell in cells for text in cell)
    lines = (
        " ".join(cell[part].rjust(width) for cell in cells[first : first + grid.width]).rstrip()
        for first in range(0, len(cells), grid.width)
        for part in (0, 1)
    )
    return "\n".join(lines)


def _cell(grid: Grid, state: int, value: float, arrows: Bools) -> tuple[str, str]:
    tile = grid.tiles[state]
    if tile.kind == "wall":
        return "#####", "#####"
    if not tile.standable:
        return grid.name(state), plain(tile.reward, signed=True)
    pointing = "" if arrows.all() else "".join(compress(ARROWS, arrows))
    number = "·" if math.isnan(value) else fixed(value, 3 if abs(value) < 10 else 2)
    return {"start": "S ", "exit": "exit "}.get(tile.kind, "") + pointing, number
