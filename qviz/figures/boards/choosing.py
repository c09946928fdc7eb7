"""The kind of board that suits a world."""

from qviz.figures.boards.geometry import Geometry
from qviz.figures.boards.graph_board import GraphBoard
from qviz.figures.boards.large_boards import LargeMapBoard, LargeValueBoard
from qviz.figures.boards.map_board import MapBoard, StillMapBoard
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.state_board import StateBoard
from qviz.figures.boards.value_board import ValueBoard
from qviz.figures.boards.views import ValueView
from qviz.figures.boards.world_board import WorldBoard
from qviz.figures.colours import Palette, ValueScale

MOST_CELLS_IN_DETAIL = 300


def is_large(geometry: Geometry) -> bool:
    return isinstance(geometry, MapGeometry) and len(geometry.grid.tiles) > MOST_CELLS_IN_DETAIL


def world_board(
    geometry: Geometry,
    palette: Palette,
    scale: ValueScale,
    mark_wrong: bool = False,
    path_colour: str = "",
    plans: bool = False,
) -> WorldBoard:
    if is_large(geometry):
        return LargeMapBoard(geometry, palette, scale, path_colour=path_colour, plans=plans)
    kind = MapBoard if isinstance(geometry, MapGeometry) else GraphBoard
    return kind(geometry, palette, scale, mark_wrong, path_colour, plans)


def still_world_board(geometry: Geometry, palette: Palette, scale: ValueScale) -> WorldBoard:
    if isinstance(geometry, MapGeometry) and not is_large(geometry):
        return StillMapBoard(geometry, palette, scale)
    return world_board(geometry, palette, scale)


def value_board(
    geometry: Geometry, palette: Palette, scale: ValueScale, view: ValueView, all_numbers: bool
) -> ValueBoard | StateBoard:
    if is_large(geometry):
        return LargeValueBoard(geometry, palette, scale, view)
    if view.by_state:
        return StateBoard(geometry, palette, scale, view)
    return ValueBoard(geometry, palette, scale, view, all_numbers)
