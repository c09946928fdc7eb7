"""A world in miniature, as an SVG."""

from collections.abc import Iterable, Sequence

from qviz.figures.boards.geometry import Point, Shape
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.colours import LIGHT
from qviz.worlds import GraphWorld, MapWorld, TaxiWorld, World
from qviz.worlds.grid import Grid
from qviz.worlds.taxi import SIDE, STANDS, WALLS

WINDY = "#cfe0f5"
GRAPH_ROOM = 440, 300


def thumbnail(world: World, path: Sequence[int] = ()) -> str:
    size, shapes = _graph(world) if isinstance(world, GraphWorld) else _map(world, path)
    box = f"0 0 {size[0]} {size[1]}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{"".join(shapes)}</svg>'


def _map(world: World, path: Sequence[int]) -> tuple[Point, list[str]]:
    assert isinstance(world, MapWorld)
    grid, is_taxi = world.grid, isinstance(world, TaxiWorld)
    shapes = [
        f'<rect x="{cell % grid.width}" y="{cell // grid.width}" width=".92" height=".92" '
        f'fill="{LIGHT.positive if is_taxi and cell in STANDS else _colour(grid, cell)}"/>'
        for cell in range(len(grid.tiles))
    ]
    walls = (divmod(cell, SIDE) for cell in (WALLS if is_taxi else ()))
    shapes += (_line([(x + 0.96, y), (x + 0.96, y + 1)], LIGHT.wall, 0.2) for y, x in walls)
    points = [(state % grid.width + 0.46, state // grid.width + 0.46) for state in path]
    return (grid.width, grid.height), [*shapes, _line(points, LIGHT.text, 0.1)]


def _graph(world: GraphWorld) -> tuple[Point, list[str]]:
    geometry = GraphGeometry(world, *GRAPH_ROOM)
    arrows: Iterable[Shape] = (line for own in geometry.arrows.values() for line in own.values())
    shapes = [_line(line[::3], LIGHT.muted, 5) for line in arrows]
    for state, ((x, y), _, _) in enumerate(geometry.plan.nodes):
        colour = LIGHT.agent if world.mdp.start[state] else LIGHT.blues[0]
        colour = colour if world.standable[state] else LIGHT.positive
        shapes.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="26" fill="{colour}"/>')
    return GRAPH_ROOM, shapes


def _line(points: Shape, colour: str, width: float) -> str:
    listed = " ".join(f"{x:.4g},{y:.4g}" for x, y in points)
    return (
        f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="{width}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )


def _colour(grid: Grid, cell: int) -> str:
    kind, reward, _ = grid.tiles[cell]
    floor = WINDY if grid.wind[cell % grid.width] else LIGHT.rule
    tile = LIGHT.positive if grid.is_goal(cell) or reward > 0 else LIGHT.negative
    return {"floor": floor, "wall": LIGHT.wall, "start": LIGHT.agent}.get(kind, tile)
