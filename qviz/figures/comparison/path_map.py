"""The world, with each contender's typical greedy path."""

from collections.abc import Sequence

import numpy as np

from qviz.exact import try_to_solve
from qviz.experiment import Experiment, Trials
from qviz.experiment.paths import Path, typical_path
from qviz.figures.boards.geometry import SMALLEST_FONT, Geometry
from qviz.figures.boards.scenery import Scenery
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette, value_scale
from qviz.figures.comparison.labels import contender_name, styles
from qviz.figures.numbers import plain
from qviz.figures.traces import lines, markers, scalable, texts
from qviz.rl.mdp import Floats
from qviz.worlds.dynamics import travel

ROOM = (400, 220)
KEY_HEIGHT = 22


def path_map(experiment: Experiment, shown: Sequence[Trials], palette: Palette) -> Json:
    world, looks = experiment.world, styles(experiment, shown, palette)
    geometry = Geometry.fit(world.grid, *ROOM)
    scale = value_scale(world.grid, try_to_solve(world, shown[0].contender.settings.gamma)[0])
    scenery = Scenery(geometry, palette, scale)
    traces = [scenery.floor(), *scenery.tiles(), scenery.cell_borders(palette.background, 2)]

    # Side by side, so that paths which share a stretch can all be seen.
    gap = min(6, 0.7 * min(geometry.cell_width, geometry.cell_height) / len(shown))
    paths = [typical_path(world.mdp, trials.arrows) for trials in shown]
    for index, (trials, path) in enumerate(zip(shown, paths, strict=True)):
        (colour, dash), aside = looks[index], gap * (index - (len(shown) - 1) / 2)
        x, y = (path_points(geometry, path) + aside).T.tolist()
        name = contender_name(trials.contender)
        traces.append(lines(name, colour, min(4, gap), dash, x=x, y=y, hoverinfo="name"))
        if not path.ends:
            cross = {"symbol": "x", "size": 13, "color": colour}
            traces.append(markers(name, cross, x=x[-1:], y=y[-1:]))

    traces += [*scenery.labels(), _corner_labels(geometry, palette)]
    width, height = geometry.width, geometry.height
    layout: Json = {"hoverlabel": {"namelength": -1}, "hovermode": "closest"}
    if not all(path.ends for path in paths):
        place = {"x": width / 2, "y": height + KEY_HEIGHT / 2, "showarrow": False}
        font = {"size": SMALLEST_FONT, "color": palette.text}
        layout["annotations"] = [
            {"text": "✖ goes round in circles from here", "font": font, **place}
        ]
        height += KEY_HEIGHT
    return scalable(traces, width, height, **layout)


def path_points(geometry: Geometry, path: Path) -> Floats:
    """The middles of a path's cells. It stops at the edge of a tile, whose label needs the room."""
    grid = geometry.grid
    cells = [*(move.state for move in path.moves), travel(grid, *path.moves[-1])[1]]
    points = np.array([geometry.centre(cell) for cell in cells])
    if not grid.tiles[cells[-1]].standable:
        points[-1] = points[-2:].mean(axis=0)
    return points


def _corner_labels(geometry: Geometry, palette: Palette) -> Json:
    """Starts, and the rewards on cells that a path can cross."""
    special = {
        state: "S" if tile.kind == "start" else plain(tile.reward, signed=True)
        for state, tile in enumerate(geometry.grid.tiles)
        if tile.standable and tile.kind != "floor"
    }
    x, y = zip(*(geometry.within(state, (2, 0)) for state in special), strict=True)
    look = {"textposition": "bottom right", "textfont": {"weight": 700}}
    return texts("corners", SMALLEST_FONT, palette.text, x=x, y=y, text=[*special.values()], **look)
