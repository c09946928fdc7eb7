"""A world in miniature, as an SVG."""

from qviz.figures.colours import LIGHT
from qviz.worlds.grid import Grid

WINDY = "#cfe0f5"


def thumbnail(grid: Grid) -> str:
    cells = "".join(
        f'<rect x="{state % grid.width}" y="{state // grid.width}" width=".92" height=".92" '
        f'fill="{_colour(grid, state)}"/>'
        for state in range(len(grid.tiles))
    )
    box = f"0 0 {grid.width} {grid.height}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{cells}</svg>'


def _colour(grid: Grid, state: int) -> str:
    kind, reward = grid.tiles[state]
    floor = WINDY if grid.wind[state % grid.width] else LIGHT.rule
    tile = LIGHT.positive if grid.is_goal(state) or reward > 0 else LIGHT.negative
    return {"floor": floor, "wall": LIGHT.wall, "start": LIGHT.agent}.get(kind, tile)
