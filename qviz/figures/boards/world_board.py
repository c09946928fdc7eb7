"""The world: each cell's best value and greedy arrows, the agent, and where it has been."""

from collections.abc import Sequence
from itertools import islice

from qviz.figures.boards.board import Board
from qviz.figures.boards.cell_plan import CellPlan, between_numbers, plan_cell
from qviz.figures.boards.geometry import Geometry, Point, Shape, joined, text_width, toward
from qviz.figures.boards.memo import memoised
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import DARK_INK, LIGHT_INK, Palette, ValueScale, ink
from qviz.figures.moment import Moment, best_actions
from qviz.figures.numbers import brief, plain
from qviz.figures.traces import areas, lines, markers
from qviz.rl.mdp import Bools, Floats
from qviz.run import Step
from qviz.worlds.dynamics import travel
from qviz.worlds.grid import ACTIONS

UP = ACTIONS.index("up")
TRAIL_STEPS = 30
MOST_STARTS_MARKED = 12


class WorldBoard(Board):
    panel = "world"
    texts_per_cell = 1

    def __init__(
        self, geometry: Geometry, palette: Palette, scale: ValueScale, mark_wrong: bool = False
    ) -> None:
        super().__init__(geometry, palette, scale)
        self.mark_wrong = mark_wrong
        self._shapes = memoised(self._make_shapes, self.cache_key)
        self._agent = memoised(self._draw_agent, self.cache_key)
        self._strokes = memoised(self._stroke, self.cache_key)
        # Where episodes start nearly anywhere, saying so in every cell would only be clutter.
        self._plain = (
            ("floor", "start") if len(self.grid.starts) > MOST_STARTS_MARKED else ("floor",)
        )
        self._trail: set[tuple[int, int, int]] = set()
        self.lay_out(plan_cell(geometry))

    def lay_out(self, plan: CellPlan) -> None:
        self.plan = plan
        self.anchors = [self.geometry.within(s, plan.anchor) for s in range(len(self.grid.tiles))]

    def grid_lines(self) -> list[Json]:
        return [self.cell_borders(self.palette.background, 2), *self._gusts(), *self._outlines()]

    def _outlines(self) -> list[Json]:
        """Where cells have no room for a label, starts and reward tiles are ringed instead."""
        special = [s for s in self.cells if self.grid.tiles[s].kind not in self._plain]
        rings = joined(self.geometry.box(state, 1) for state in special)
        return [] if self.plan.number else [lines("special", self.palette.text, 2, **rings)]

    def live_traces(self) -> list[Json]:
        palette, reach = self.palette, self.plan.reach
        edge = {"color": DARK_INK, "width": 2}
        traces = [
            lines("trail", palette.trail, max(reach * 0.3, 3)),
            lines("intended", palette.text, 3, dash="2px,3px"),
            *self.arrow_traces(),
            markers("agent", {"size": max(reach * 1.72, 10), "color": palette.agent, "line": edge}),
            areas("agent's arrows", DARK_INK),
            *self.number_traces(),
        ]
        if self.mark_wrong:
            cross = {"symbol": "x", "size": max(reach * 0.62, 10), "color": DARK_INK}
            traces.append(markers("wrong", cross | {"line": {"color": LIGHT_INK, "width": 1.5}}))
        return traces

    def arrow_traces(self) -> list[Json]:
        return [areas(f"arrows {colour}", colour) for colour in (DARK_INK, LIGHT_INK)]

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        value, greedy = max(moment.q[state].tolist()), moment.greedy(state)
        known = value or any(moment.visits[state].tolist())
        marks = self.value_marks(state, value if known else None, greedy)
        if self.mark_wrong and (wrong := moment.wrong(state)):
            along = self.plan.reach * (-0.3 if len(greedy) == 1 else 0.45)
            marks["wrong"] = joined([toward(self.anchors[state], a, along)] for a in wrong)
        canvas.draw(self.panel, state, marks)

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        """A cell's shade, arrows and words. With no value, it has no number."""
        shade = self.scale.shade(value or 0)
        marks = dict(self._shapes(state, shade, *arrows))
        words = self._label(state)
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

    def _make_shapes(self, state: int, shade: int, *arrows: int) -> dict[str, Json]:
        marks = self.shaded([self.geometry.box(state)], [shade])
        if arrows:
            marks[f"arrows {ink(self.palette, shade)}"] = self._arrows(state, list(arrows))
        return marks

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        self._paint_trail(canvas, moment.recent)
        step, state = moment.last, moment.run.state
        ended = step is not None and (step.done or step.timed_out)
        # When an episode ends, the agent is shown where it ended, and faintly at its next start.
        shown = step.next_state if step and ended else state
        move = step and (step.state, step.action, step.outcome, step.done)
        marks = self._agent(move, shown, state if ended else None, *moment.greedy(shown))
        canvas.draw(self.panel, "agent", marks)

    def _draw_agent(
        self, move: tuple[int, int, int, bool] | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        marks = {}
        if move:
            state, action, outcome, done = move
            direction, landing = travel(self.grid, state, action, outcome)
            if landing == state and not done:
                marks["trail"] = joined([self._stub(state, direction, cells=0.5)])
            if direction != action:
                marks["intended"] = joined([self._stub(state, action, cells=0.85)])
            if faint is None and landing != solid:  # A restart tile sent it back to a start.
                faint = landing

        states = [solid] if faint is None else [faint, solid]
        x, y = zip(*(self.anchors[state] for state in states), strict=True)
        marks["agent"] = {"x": x, "y": y, "marker.opacity": (0.35, 1)[-len(states) :]}
        if greedy:
            marks["agent's arrows"] = self._arrows(solid, list(greedy), size=0.8)
        return marks

    def _paint_trail(self, canvas: Canvas, recent: Sequence[Step]) -> None:
        """The latest moves of this episode, each drawn once."""
        episode, latest = recent[-1].episode if recent else 0, islice(reversed(recent), TRAIL_STEPS)
        moves = {(s.state, s.action, s.outcome) for s in latest if s.episode == episode}
        for move in moves ^ self._trail:
            canvas.draw(self.panel, str(move), self._strokes(move) if move in moves else {})
        self._trail = moves

    def _stroke(self, move: tuple[int, int, int]) -> dict[str, Json]:
        _, landing = travel(self.grid, *move)
        ends = self.anchors[move[0]], self.anchors[landing]
        return {"trail": joined(between_numbers(self.geometry, self.plan, *ends))}

    def _stub(self, state: int, direction: int, cells: float) -> Shape:
        side = self.geometry.cell_width if direction % 2 else self.geometry.cell_height
        return [self.anchors[state], toward(self.anchors[state], direction, side * cells)]

    def _arrows(self, state: int, actions: list[int], size: float = 1) -> Json:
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
        if tile.kind in self._plain or not self.plan.number:
            return {}
        reward = plain(tile.reward, signed=True)
        full, short = {"start": ("start", "S"), "exit": (f"exit {reward}", reward)}.get(
            tile.kind, (reward, reward)
        )
        (x, y), reach, font = self.plan.anchor, self.plan.reach, geometry.font
        beside_arrow = 5 + text_width(len(full), font) * 0.78 <= x - reach * 0.3
        text = full if beside_arrow or font + 3 <= y - reach * 0.84 else short
        offset = (5 + text_width(len(text), font) * 0.42, font / 2 + 3)
        return {geometry.within(state, offset): text}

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
