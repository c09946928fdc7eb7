"""The world: each cell's best value and arrows, the greedy path, the agent and its trail."""

from qviz.figures.boards.board import Board
from qviz.figures.boards.cell_plan import (
    AGENT_RADIUS,
    EDGE,
    CellPlan,
    corner_fits,
    plan_cell,
    plan_still_cell,
)
from qviz.figures.boards.geometry import Geometry, Point, Shape, joined, text_width, toward
from qviz.figures.boards.memo import memoised
from qviz.figures.boards.path_line import PathLine, stroke
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import DARK_INK, LIGHT_INK, Palette, ValueScale
from qviz.figures.moment import Moment, best_actions
from qviz.figures.numbers import brief, plain
from qviz.figures.traces import areas, lines, markers
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning.path import Move
from qviz.worlds.dynamics import travel
from qviz.worlds.grid import ACTIONS

UP = ACTIONS.index("up")
TRAIL_STEPS = 30
MOST_STARTS_MARKED = 12


class WorldBoard(Board):
    panel = "world"
    texts_per_cell = 1
    moving = ("trail", "intended", "arrival", "agent", "agent's arrows")  # The agent's traces.

    def __init__(
        self,
        geometry: Geometry,
        palette: Palette,
        scale: ValueScale,
        mark_wrong: bool = False,
        path_colour: str = "",
    ) -> None:
        super().__init__(geometry, palette, scale)
        self.mark_wrong, self.plan = mark_wrong, self.cell_plan()
        self.anchors = [
            toward(geometry.centre(s), UP, self.plan.lift) for s in range(len(self.grid.tiles))
        ]
        self.path = PathLine(geometry, self.plan.reach, palette, path_colour or palette.text)
        self._box = memoised(self._join_box, self.cache_key)
        self._arrows = memoised(self._join_arrows, self.cache_key)
        self.agent = memoised(self._draw_agent, self.cache_key)
        self._strokes = memoised(self._stroke, self.cache_key)
        # Where episodes start nearly anywhere, saying so in every cell would only be clutter.
        self._plain = (
            ("floor", "start") if len(self.grid.starts) > MOST_STARTS_MARKED else ("floor",)
        )
        self._trail: set[tuple[int, int, int]] = set()
        self._labels = {state: self._label(state) for state in self.cells}

    def cell_plan(self) -> CellPlan:
        return plan_cell(self.geometry)

    def grid_lines(self) -> list[Json]:
        return [self.cell_borders(self.palette.background, 2), *self._gusts(), *self._outlines()]

    def _outlines(self) -> list[Json]:
        """Exits are ringed, as are starts and reward tiles that have no room for a label."""
        kinds = {state: self.grid.tiles[state].kind for state in self.cells}
        special = (s for s, kind in kinds.items() if kind not in self._plain)
        ringed = (s for s in special if kinds[s] == "exit" or not self._labels[s])
        rings = [self.geometry.box(state, 1.5) for state in ringed]
        return [lines("special", self.palette.text, 2, **joined(rings))] if rings else []

    def live_traces(self) -> list[Json]:
        palette, reach = self.palette, self.plan.reach
        agent = {"size": max(reach * 2 * AGENT_RADIUS - 2, 10), "color": palette.agent}
        traces = [
            lines("trail", palette.text, max(reach * 0.2, 2), opacity=0.25),
            *self.arrow_traces(),
            *self.path.traces(),
            lines("intended", palette.text, 3, dash="2px,3px"),
            lines("arrival", palette.agent, min(max(reach * 0.25, 3), 6)),
            markers("agent", agent | {"line": {"color": DARK_INK, "width": 2}}),
            areas("agent's arrows", DARK_INK),
            *self.number_traces(),
        ]
        if self.mark_wrong:
            cross = {"symbol": "x", "size": max(reach * 0.62, 10), "color": DARK_INK}
            traces.append(markers("wrong", cross | {"line": {"color": LIGHT_INK, "width": 1.5}}))
        return traces

    def arrow_traces(self) -> list[Json]:
        return [areas(f"arrows {colour}", colour, opacity=0.7) for colour in (DARK_INK, LIGHT_INK)]

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        value, greedy = max(moment.q[state].tolist()), moment.greedy(state)
        known = value or any(moment.visits[state].tolist())
        arrows = [action for action in greedy if (state, action) not in self.path.arrows]
        marks = self.value_marks(state, value if known else None, arrows)
        if self.mark_wrong and (wrong := moment.wrong(state)):
            along = self.plan.reach * (-0.3 if len(greedy) == 1 else 0.45)
            marks["wrong"] = joined([toward(self.anchors[state], a, along)] for a in wrong)
        canvas.draw(self.panel, state, marks)

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        """A cell's shade, arrows and words. With no value, it has no number."""
        shade = self.scale.shade(value or 0)
        marks = {f"shade {shade}": self._box(state)} if shade else {}
        if arrows:
            marks[f"arrows {self.inks[shade]}"] = self._arrows(state, tuple(arrows))
        words = dict(self._labels[state])
        if self.plan.number and value is not None:
            words[self.geometry.within(state, self.plan.number)] = brief(value, self.plan.digits)
        if words:
            marks[self.number_trace[state]] = self.numbers(
                list(words), list(words.values()), [shade] * len(words), bold=()
            )
        return marks

    def with_values(self, values: Floats | None, arrows: Floats | Bools | None) -> list[Json]:
        """Traces for a board with no agent. Arrows show the highest entries of `arrows`."""
        canvas = Canvas()
        for state in self.cells:
            value = None if values is None else float(values[state])
            best = [] if arrows is None else best_actions(arrows[state].tolist())
            canvas.draw(self.panel, state, self.value_marks(state, value, best))
        return canvas.filled(self.panel, self.figure()["data"])

    def _join_box(self, state: int) -> Json:
        return joined([self.geometry.box(state)])

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        for state in self.path.paint(canvas, self.panel, moment.path):
            self.paint_cell(canvas, moment, state)
        self._paint_trail(canvas, moment.recent)
        step, state = moment.last, moment.run.state
        ended = step is not None and (step.done or step.timed_out)
        # When an episode ends, the agent is shown where it ended, and faintly at its next start.
        shown = step.next_state if step and ended else state
        move = Move(step.state, step.action, step.outcome) if step else None
        marks = self.agent(move, shown, state if ended else None, *moment.greedy(shown))
        canvas.draw(self.panel, "agent", marks)

    def _draw_agent(
        self, move: Move | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        """On a tile that it cannot stand on, the agent is a frame, which leaves the label clear."""
        marks, tiles = {}, self.grid.tiles
        if move:
            direction, landing = travel(self.grid, *move)
            if landing == move.state and tiles[landing].kind != "exit":
                marks["trail"] = joined([self._stub(landing, direction, cells=0.5)])
            if direction != move.action:
                marks["intended"] = joined([self._stub(move.state, move.action, cells=0.5)])
            if not tiles[landing].standable:
                marks["arrival"] = joined([self.geometry.box(landing, 1)])

        places = {state: 0.35 for state in [faint] if state is not None}
        places |= {solid: 1} if tiles[solid].standable else {}
        if places:
            x, y = zip(*(self.anchors[state] for state in places), strict=True)
            marks["agent"] = {"x": x, "y": y, "marker.opacity": tuple(places.values())}
        if greedy and tiles[solid].standable:
            marks["agent's arrows"] = self._arrows(solid, greedy, 0.76)
        return marks

    def _paint_trail(self, canvas: Canvas, recent: Floats) -> None:
        """The latest moves of this episode, each drawn once."""
        steps = recent[-TRAIL_STEPS:, :4].astype(int).tolist()
        moves = {(s, a, outcome) for episode, s, a, outcome in steps if episode == steps[-1][0]}
        for move in moves ^ self._trail:
            canvas.draw(self.panel, str(move), self._strokes(move) if move in moves else {})
        self._trail = moves

    def _stroke(self, move: tuple[int, int, int]) -> dict[str, Json]:
        return {"trail": joined([stroke(self.geometry, Move(*move))])}

    def _stub(self, state: int, direction: int, cells: float) -> Shape:
        side = self.geometry.cell_width if direction % 2 else self.geometry.cell_height
        return [self.anchors[state], toward(self.anchors[state], direction, side * cells)]

    def _join_arrows(self, state: int, actions: tuple[int, ...], size: float = 1) -> Json:
        """A lone arrow crosses the cell's middle; tied ones start from it."""
        reach, alone = self.plan.reach * size, len(actions) == 1
        tail, tip = (-0.76 * reach if alone else 0), 0.84 * reach
        head = max(reach * (0.56 if alone else 0.38), 5.5 * size)
        shaft = max(reach * 0.065, 0.9)
        side = [(tail - shaft, shaft), (tip - head, shaft), (tip - head, head * 0.55)]
        outline = [*side, (tip, 0.0), *((along, -aside) for along, aside in reversed(side))]
        anchor = self.anchors[state]
        return joined([toward(anchor, action, *point) for point in outline] for action in actions)

    def _label(self, state: int) -> dict[Point, str]:
        """The corner label of a start, exit or reward cell, keyed by its position."""
        tile, geometry = self.grid.tiles[state], self.geometry
        if tile.kind in self._plain:
            return {}
        reward = plain(tile.reward, signed=True)
        wordings = {"start": ("start", "S"), "exit": (f"exit {reward}", reward)}
        for text in wordings.get(tile.kind, (reward,)):
            across = text_width(len(text), geometry.font) * (0.76 if len(text) > 4 else 1)
            # With no clear corner, the shortest wording is written over the agent and the path.
            is_last = text in (reward, "S") and across + EDGE <= geometry.cell_width
            if corner_fits(geometry, self.plan.reach, across) or (
                is_last and geometry.cell_height >= 2 * geometry.font
            ):
                return {geometry.within(state, (EDGE + across / 2, geometry.font / 2 + 3)): text}
        return {}

    def _gusts(self) -> list[Json]:
        """A chevron for each cell of push, up the side of every windy cell."""
        size = min(self.geometry.cell_width, self.geometry.cell_height) / 11
        chevrons = []
        for state in self.cells:
            for gust in range(min(self.grid.wind[state % self.grid.width], 3)):
                tip = self.geometry.within(state, (size + 3, 4 + gust * size * 1.2))
                chevrons.append([toward(tip, UP, -size, -size), tip, toward(tip, UP, -size, size)])
        gusts = lines("gusts", self.palette.text, 1.5, opacity=0.55, **joined(chevrons))
        return [gusts] if chevrons else []


class StillWorldBoard(WorldBoard):
    """For `with_values`."""

    def cell_plan(self) -> CellPlan:
        return plan_still_cell(self.geometry)
