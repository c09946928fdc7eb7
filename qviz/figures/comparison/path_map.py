"""The world, with each contender's typical greedy path."""

from collections.abc import Sequence

from qviz.experiment import Experiment, Trials
from qviz.experiment.paths import typical_path
from qviz.figures.boards.arrangement import fit
from qviz.figures.boards.board import scenery_for
from qviz.figures.boards.geometry import SMALLEST_FONT, Geometry, joined
from qviz.figures.boards.graph_geometry import is_drawn
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.labels import contender_name, styles
from qviz.figures.numbers import plain
from qviz.figures.traces import lines, markers, scalable, texts
from qviz.worlds import GraphWorld, TaxiWorld

ROOM = (400, 220)
KEY_HEIGHT = 22
MOST_GRAPH_STATES = 12  # More do not fit the room.


def has_path_map(experiment: Experiment) -> bool:
    """TD(0) learns no path. Each of Taxi's episodes has another errand, so none is typical."""
    world = experiment.world
    if all(algorithm.evaluates for algorithm in experiment.algorithms):
        return False
    if isinstance(world, GraphWorld) and len(world.standable) > MOST_GRAPH_STATES:
        return False
    return is_drawn(world) and not isinstance(world, TaxiWorld)


def path_map(experiment: Experiment, shown: Sequence[Trials], palette: Palette) -> Json:
    """A world that changes is drawn as the first contender left it."""
    geometry, looks = fit(shown[0].world, *ROOM), styles(experiment, shown, palette)
    scenery, is_map = scenery_for(geometry, palette), isinstance(geometry, MapGeometry)
    traces = [*scenery.floor(), *scenery.fixtures()]

    # Side by side, so that paths which share a stretch can all be seen.
    (left, top), _, (right, bottom), *_ = geometry.box(0)
    gap = min(6, 0.7 * min(right - left, bottom - top) / len(shown)) if is_map else 4
    paths = [typical_path(trials.world.mdp, trials.arrows) for trials in shown]
    for index, (trials, path) in enumerate(zip(shown, paths, strict=True)):
        (colour, dash), aside = looks[index], gap * (index - (len(shown) - 1) / 2)
        strokes = [geometry.stroke(trials.world.travel(move)) for move in path.moves]
        strokes = [[(x + aside, y + aside) for x, y in stroke] for stroke in strokes]
        if is_map:
            strokes = [[strokes[0][0], *(point for stroke in strokes for point in stroke[1:])]]
        name = contender_name(trials.contender)
        traces.append(lines(name, colour, min(4, gap), dash, **joined(strokes), hoverinfo="name"))
        if not path.ends:
            cross, (x, y) = {"symbol": "x", "size": 13, "color": colour}, strokes[-1][-1]
            traces.append(markers(name, cross, x=[x], y=[y]))

    traces += [*scenery.labels(), *_corner_labels(geometry, palette)]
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


def _corner_labels(geometry: Geometry, palette: Palette) -> list[Json]:
    """Starts, and the rewards on cells that a path can cross."""
    if not isinstance(geometry, MapGeometry):
        return []
    special = {
        state: "S" if tile.kind == "start" else plain(tile.reward, signed=True)
        for state, tile in enumerate(geometry.grid.tiles)
        if tile.standable and tile.kind != "floor"
    }
    x, y = zip(*(geometry.within(state, (2, 0)) for state in special), strict=True)
    look: Json = {"textposition": "bottom right", "textfont": {"weight": 700}}
    words = [*special.values()]
    return [texts("corners", SMALLEST_FONT, palette.text, x=x, y=y, text=words, **look)]
