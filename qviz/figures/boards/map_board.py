"""The world board of a grid, or of Taxi."""

from functools import cached_property
from math import cos, pi, sin

from qviz.figures.boards.cell_plan import (
    AGENT_RADIUS,
    EDGE,
    CellPlan,
    corner_fits,
    plan_cell,
    plan_still_cell,
)
from qviz.figures.boards.geometry import (
    SMALLEST_FONT,
    Point,
    Shape,
    along,
    arrowhead,
    joined,
    text_width,
    toward,
)
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.memo import Drawer, memoised
from qviz.figures.boards.world_board import WorldBoard
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK_INK, LIGHT_INK
from qviz.figures.numbers import brief, plain
from qviz.figures.traces import areas, lines, markers
from qviz.worlds import MapWorld
from qviz.worlds.grid import STAY, UP
from qviz.worlds.world import Travel

MOST_STARTS_MARKED = 12
_CIRCLE = [(cos(turn * pi / 8), sin(turn * pi / 8)) for turn in range(17)]
_BAR: Shape = [(-1, -0.22), (1, -0.22), (1, 0.22), (-1, 0.22)]
_ARM = [(0.22, -0.22), (1, -0.22), (1, 0.22)]
# The signs of actions that go nowhere, each in a square from −1 to 1.
SIGNS: dict[str, Shape] = {
    "○": [*_CIRCLE, *((x * 0.62, y * 0.62) for x, y in reversed(_CIRCLE))],
    "+": [(x * c - y * s, x * s + y * c) for c, s in _CIRCLE[:16:4] for x, y in _ARM],
    "−": _BAR,
}


class MapBoard(WorldBoard):
    geometry: MapGeometry
    world: MapWorld
    agent_traces = ("trail", "intended", "arrival", "agent", "agent's arrows")

    @cached_property
    def plan(self) -> CellPlan:
        return plan_cell(self.geometry)

    @property
    def reach(self) -> float:
        return self.plan.reach

    def anchor(self, state: int) -> Point:
        return toward(self.geometry.centre(state), UP, self.plan.lift)

    @cached_property
    def _arrows(self) -> Drawer:
        return memoised(self._join_arrows, self.cache_key)

    @cached_property
    def _labels(self) -> dict[int, dict[Point, str] | None]:
        """By cell. It is None for a plain one, and empty where there is no room."""
        return {self.cell_of(state): self._label(state) for state in self.states}

    def fixtures(self) -> list[Json]:
        return [*self._gusts(), *self._outlines()]

    def _outlines(self) -> list[Json]:
        """Exits and jumps are ringed, as are starts and reward tiles with no room for a label."""
        tiles, labels = self.world.grid.tiles, self._labels.items()
        ringed = (cell for cell, label in labels if label == {} or tiles[cell].is_way_out)
        rings = [self.geometry.box(state, 1.5) for state in ringed]
        return [lines("special", self.palette.text, 2, **joined(rings))] if rings else []

    def live_traces(self) -> list[Json]:
        palette, reach = self.palette, self.reach
        agent = {"size": max(reach * 2 * AGENT_RADIUS - 2, 10), "color": palette.agent}
        return [
            *self._jumps(),
            lines("trail", palette.text, max(reach * 0.2, 2), opacity=0.25),
            *self.arrow_traces(),
            *self.path.traces(),
            lines("intended", palette.text, 3, dash="2px,3px"),
            lines("arrival", palette.agent, min(max(reach * 0.25, 3), 6)),
            markers("agent", agent | {"line": {"color": DARK_INK, "width": 2}}),
            areas("agent's arrows", DARK_INK),
            *self.planner_traces(),
            *self.number_traces(),
            *self.crosses(),
        ]

    def arrow_traces(self) -> list[Json]:
        return [areas(f"arrows {colour}", colour, opacity=0.7) for colour in (DARK_INK, LIGHT_INK)]

    def cross_at(self, state: int, action: int, is_alone: bool) -> Point:
        direction = self.world.directions[action]
        heading = self.geometry.heading(STAY if direction is None else direction)
        return along(self.anchor(state), heading, self.reach * (-0.3 if is_alone else 0.45))

    def note_at(self, state: int, length: int, value: float) -> Point | None:
        """The bottom left corner, where it comes just before the cell's number."""
        across, number = text_width(length, SMALLEST_FONT) * 0.85, self.plan.number
        taken = text_width(len(brief(value, self.plan.digits or 3)), self.geometry.font)
        if not number or across + 2 * EDGE > number[0] - taken * 0.45:
            return None
        return self.geometry.within(state, (EDGE + 2 + across / 2, number[1]))

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        shade = self.scale.shade(value or 0)
        marks = {f"shade {shade}": self.box(state)} if shade else {}
        if arrows:
            marks[f"arrows {self.inks[shade]}"] = self._arrows(state, tuple(arrows))
        words = dict(self._labels[self.cell_of(state)] or {})
        if self.plan.number and value is not None:
            words[self.geometry.within(state, self.plan.number)] = brief(value, self.plan.digits)
        if words:
            shades = [shade] * len(words)
            marks |= self.numbers(state, list(words), list(words.values()), shades, bold=())
        return marks

    def draw_agent(
        self, travel: Travel | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        """On a tile that it cannot stand on, the agent is a frame, which leaves the label clear."""
        marks, geometry, standable = {}, self.geometry, self.world.standable
        if travel and travel.direction is not None:
            if travel.landing == travel.state:
                marks["trail"] = joined([geometry.stub(travel.state, travel.direction)])
            if (meant := self.world.directions[travel.action]) not in (None, travel.direction):
                marks["intended"] = joined([geometry.stub(travel.state, meant or 0)])
        if travel and not standable[travel.landing]:
            marks["arrival"] = joined([geometry.box(travel.landing, 1)])

        places = {state: 0.35 for state in [faint] if state is not None}
        places |= {solid: 1} if standable[solid] else {}
        if places:
            x, y = zip(*map(self.anchor, places), strict=True)
            marks["agent"] = {"x": x, "y": y, "marker.opacity": tuple(places.values())}
        if greedy:
            marks["agent's arrows"] = self._arrows(solid, greedy, 0.76)
        return marks

    def _join_arrows(self, state: int, actions: tuple[int, ...], size: float = 1) -> Json:
        """A lone arrow crosses the cell's middle; tied ones start from it."""
        reach, alone, anchor = self.reach * size, len(actions) == 1, self.anchor(state)
        tail, tip = (-0.76 * reach if alone else 0), 0.84 * reach
        head = max(reach * (0.56 if alone else 0.38), 5.5 * size)
        head *= 0.7 if len(actions) > 1 and self.world.grid.has_diagonals else 1
        shaft = max(reach * 0.065, 0.9)
        side = [(tail - shaft, shaft), (tip - head, shaft), (tip - head, head * 0.55)]
        outline = [*side, (tip, 0.0), *((ahead, -aside) for ahead, aside in reversed(side))]
        shapes = []
        for action in actions:
            if (direction := self.world.directions[action]) is None or direction == STAY:
                sign, half = self.world.symbol(action), reach * (0.55 if alone else 0.28)
                # Among tied arrows, Taxi's signs go to the corners that have their values.
                shift = 0 if alone or direction else reach * 0.6
                x, y = anchor[0] + shift * (-1 if sign == "+" else 1), anchor[1] + shift
                shapes.append([(x + dx * half, y + dy * half) for dx, dy in SIGNS[sign]])
            else:
                heading = self.geometry.heading(direction)
                shapes.append([along(anchor, heading, *point) for point in outline])
        return joined(shapes)

    def _label(self, state: int) -> dict[Point, str] | None:
        """The corner label of a start, exit, jump or reward cell, keyed by its position."""
        tile, geometry = self.world.tile(state), self.geometry
        # Where episodes start nearly anywhere, saying so in every cell would only be clutter.
        is_common = tile.kind == "start" and len(geometry.grid.starts) > MOST_STARTS_MARKED
        if tile.kind == "floor" or is_common:
            return None
        reward = plain(tile.reward, signed=True)
        wordings = {"start": ("start", "S"), "reward": (reward,)}
        for text in wordings.get(tile.kind, (f"{tile.kind} {reward}", reward)):
            across = text_width(len(text), geometry.font) * (0.76 if len(text) > 4 else 1)
            # With no clear corner, the shortest wording is written over the agent and the path.
            is_last = text in (reward, "S") and across + EDGE <= geometry.cell_width
            if corner_fits(geometry, self.reach, across) or (
                is_last and geometry.cell_height >= 2 * geometry.font
            ):
                return {geometry.within(state, (EDGE + across / 2, geometry.font / 2 + 3)): text}
        return {}

    def _jumps(self) -> list[Json]:
        """They are pale with a dark edge, so as to show on any shade."""
        arrows = [self.geometry.jump_line(*jump)[1:-1] for jump in self.world.grid.jumps.items()]
        heads = joined(arrowhead(line, max(self.reach * 0.3, 4)) for line in arrows)
        edged = {"mode": "lines", "line": {"color": DARK_INK, "width": 1, "simplify": False}}
        traces = [
            lines("jump edges", DARK_INK, 4, opacity=0.6, **joined(arrows)),
            lines("jumps", LIGHT_INK, 2, dash="6px,4px", **joined(arrows)),
            areas("jump heads", LIGHT_INK, **heads, **edged),
        ]
        return traces if arrows else []

    def _gusts(self) -> list[Json]:
        """A chevron for each cell of push, up the side of every windy cell."""
        geometry, chevrons = self.geometry, []
        size = min(geometry.cell_width, geometry.cell_height) / 11
        for state in self.states:
            for gust in range(min(geometry.grid.wind[state % geometry.grid.width], 3)):
                tip = geometry.within(state, (size + 3, 4 + gust * size * 1.2))
                chevrons.append([toward(tip, UP, -size, -size), tip, toward(tip, UP, -size, size)])
        gusts = lines("gusts", self.palette.text, 1.5, opacity=0.55, **joined(chevrons))
        return [gusts] if chevrons else []


class StillMapBoard(MapBoard):
    """For `still_traces`."""

    @cached_property
    def plan(self) -> CellPlan:
        return plan_still_cell(self.geometry)
