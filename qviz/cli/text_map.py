"""A world's values and arrows, for a terminal."""

import math

import numpy as np

from qviz.figures.moment import best_actions
from qviz.figures.numbers import fixed, plain
from qviz.rl.mdp import Bools, Floats
from qviz.worlds import GridWorld, World

MOST_LISTED = 64


def text_map(world: World, values: Floats, arrows: Bools) -> str:
    if isinstance(world, GridWorld):
        return _map(world, values, arrows)
    states = np.flatnonzero(world.standable).tolist()
    places = [world.place(state) for state in states[:MOST_LISTED]]
    lines = []
    for state, place in zip(states, places, strict=False):
        best = best_actions(arrows[state].tolist(), world.choices[state])
        number = "·" if math.isnan(values[state]) else fixed(values[state])
        names = ", ".join(world.actions[action] for action in best)
        lines.append(f"{place:{max(map(len, places))}} {number:>9}  {names}".rstrip())
    more = [f"and {len(states) - len(lines):,} more: see --json"] * (len(states) > len(lines))
    return "\n".join(lines + more)


def _map(world: GridWorld, values: Floats, arrows: Bools) -> str:
    """Each cell's tied arrows (none where all tie) above its value (a dot if NaN)."""
    grid = world.grid
    cells = [_cell(world, state, values[state], arrows[state]) for state in range(len(grid.tiles))]
    width = max(len(text) for cell in cells for text in cell)
    lines = (
        " ".join(cell[part].rjust(width) for cell in cells[first : first + grid.width]).rstrip()
        for first in range(0, len(cells), grid.width)
        for part in (0, 1)
    )
    return "\n".join(lines)


def _cell(world: GridWorld, state: int, value: float, arrows: Bools) -> tuple[str, str]:
    grid, tile = world.grid, world.tile(state)
    if tile.kind == "wall":
        return "#####", "#####"
    if not tile.standable:
        return grid.name(state), plain(tile.reward, signed=True)
    pointing = "".join(map(world.symbol, best_actions(arrows.tolist(), world.choices[state])))
    number = "·" if math.isnan(value) else fixed(value, 3 if abs(value) < 10 else 2)
    sign = {"start": "S", "exit": "exit", "jump": "jump"}.get(tile.kind, "")
    return f"{sign} {pointing}".strip(), number
