"""A world in miniature, as an SVG."""

from collections.abc import Sequence

from qviz.figures.colours import LIGHT
from qviz.worlds.grid import Grid

WINDY = "#cfe0f5"


def thumbnail(grid: Grid, path: Sequence[int] = ()) -> str:
    cells = "".join(
        f'<rect x="{state % grid.width}" y="{state // grid.width}" width=".92" height=".92" '
        f'fill="{_colour(grid, state)}"/>'
        for state in range(len(grid.tiles))
    )
    if path:
        points = " ".join(f"{s % grid.width + 0.46},{s // grid.width + 0.46}" for s in path)
        cells += (
            f'<polyline points="{points}" fill="none" stroke="{LIGHT.text}" stroke-width=".1" '
            'stroke-linecap="round" stroke-linejoin="round"/>'
        )
    box = f"0 0 {grid.width} {grid.height}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{cells}</svg>'


def _colour(grid: Grid, state: int) -> str:
    kind, reward = grid.tiles[state]
    floor = WINDY if grid.wind[state % grid.width] else LIGHT.rule
    tile = LIGHT.positive if grid.is_goal(state) or reward > 0 else LIGHT.negative
    return {"floor": floor, "wall": LIGHT.wall, "start": LIGHT.agent}.get(kind, tile)
