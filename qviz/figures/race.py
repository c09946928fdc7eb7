"""The pictures on the "Table or network" page."""

from html import escape
from math import log10

import numpy as np

from qviz.algorithms.network_inputs import inputs_of
from qviz.experiment.race import LENGTH, RACERS, STEPS_BETWEEN_SNAPSHOTS, Race, RaceSpec, Snapshot
from qviz.figures.boards.geometry import Geometry, joined
from qviz.figures.boards.scenery import Scenery
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette, ValueScale, fill
from qviz.figures.comparison.labels import style
from qviz.figures.comparison.layout import axis, chart
from qviz.figures.moment import best_actions
from qviz.figures.traces import areas, lines, markers, scalable
from qviz.rl.network import count_weights
from qviz.settings import SETTINGS

BOARD = 300
TRIANGLES = ("triangle-up", "triangle-right", "triangle-down", "triangle-left")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# States, moves in a state, and a network's inputs and outputs.
LARGER_PROBLEMS = {
    "Taxi": (500, 6, 4, 6),
    "A screen of 84×84 grey pixels": (256 ** (84 * 84), 18, 84 * 84, 18),
    "Chess": (10**44, 35, 12 * 64, 64 * 64),
}


def arrow_board(race: Race, snapshot: Snapshot, palette: Palette) -> Json:
    """Optimal arrows are solid blue and wrong ones hollow orange. Visited cells are tinted."""
    side = BOARD // race.spec.size
    geometry = Geometry(race.world.grid, side, side)
    scenery = Scenery(geometry, palette, ValueScale(1))
    visited = joined(map(geometry.box, np.flatnonzero(snapshot.visited).tolist()))
    traces = [scenery.floor(), areas("visited", fill(palette, 2), **visited), *scenery.tiles()]
    traces.append(scenery.cell_borders(palette.background, 1))

    arrows = [(s, a) for s in scenery.cells for a in best_actions(snapshot.q[s].tolist())]
    for optimal, colour, form in ((True, palette.positive, ""), (False, palette.negative, "-open")):
        these = [arrow for arrow in arrows if race.solution.optimal[arrow] == optimal]
        points = np.array([geometry.centre(state) for state, _ in these]).reshape(-1, 2)
        marker: Json = {
            "symbol": [TRIANGLES[action] + form for _, action in these],
            "color": colour,
        }
        marker |= {"size": side * 0.5, "line": {"width": 0 if optimal else 2}}
        x, y = points.T.tolist()
        traces.append(markers("optimal" if optimal else "wrong", marker, x=x, y=y))
    return scalable([*traces, *scenery.labels()], geometry.width, geometry.height)


def arrow_chart(race: Race, step: int, palette: Palette) -> Json:
    moments, traces = list(race.snapshots), []  # More may arrive meanwhile.
    steps = [index * STEPS_BETWEEN_SNAPSHOTS for index in range(len(moments))]
    for index, title in enumerate(RACERS):
        snapshots, colour = [moment[title] for moment in moments], style(index + 2, palette).colour
        for visited, dash in ((True, "solid"), (False, "3px,3px")):
            shares = [
                race.optimal_arrows(snapshot, snapshot.visited == visited) for snapshot in snapshots
            ]
            shown = {"hoverinfo": "y+name", "showlegend": visited, "legendgroup": title}
            name = title if visited else f"{title}, unvisited"
            traces.append(lines(name, colour, 3, dash, x=steps, y=shares, **shown))
    traces.append(lines("now", palette.muted, 1, x=[step, step], y=[0, 1], showlegend=False))
    return chart(
        traces,
        palette,
        xaxis=axis("Steps (dotted: unvisited cells)", palette, range=[0, LENGTH * 1.02]),
        yaxis=axis("Optimal arrows", palette, range=[0, 1.03], tickformat=".0%"),
    )


def size_table(spec: RaceSpec) -> str:
    """An HTML table of Q-table entries against network weights, here and in larger problems."""
    world = spec.world()
    inputs = inputs_of(world, SETTINGS["inputs"].written(spec.inputs)).shape[1]
    here = int(world.standable.sum()), len(world.actions), inputs, len(world.actions)
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{amount(states)}</td><td>{amount(states * moves)}</td>"
        f"<td>{amount(count_weights(shown, outputs))}</td></tr>"
        for name, (states, moves, shown, outputs) in ({world.name: here} | LARGER_PROBLEMS).items()
    )
    head = "<td></td><th>States</th><th>Table entries</th><th>Network weights</th>"
    return f'<table class="qviz-scores"><thead>{head}</thead><tbody>{rows}</tbody></table>'


def amount(count: int) -> str:
    """In full, or as the nearest power of ten."""
    if count < 10**9:
        return f"{count:,}"
    return "about 10" + str(round(log10(count))).translate(SUPERSCRIPTS)
