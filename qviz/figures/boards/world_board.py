"""The world: each state's best value and arrows, the greedy path, the agent and its trail."""

from abc import abstractmethod

from qviz.figures.boards.board import Board
from qviz.figures.boards.geometry import SMALLEST_FONT, Geometry, Point, Shape, joined
from qviz.figures.boards.memo import memoised
from qviz.figures.boards.path_line import PathLine
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import DARK_INK, LIGHT_INK, Palette, ValueScale
from qviz.figures.moment import Moment, best_actions
from qviz.figures.numbers import brief
from qviz.figures.traces import areas, markers, texts
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning.path import Move
from qviz.worlds import World
from qviz.worlds.world import Travel

TRAIL_STEPS = 30


class WorldBoard(Board):
    panel = "world"
    with_values = False
    agent_traces: tuple[str, ...]

    def __init__(
        self,
        geometry: Geometry,
        palette: Palette,
        scale: ValueScale,
        mark_wrong: bool = False,
        path_colour: str = "",
        plans: bool = False,
    ) -> None:
        super().__init__(geometry, palette, scale)
        self._plans = plans
        self.mark_wrong, self.path_colour = mark_wrong, path_colour or palette.text
        self.path = PathLine(geometry, self.reach, palette, self.path_colour)
        self.box = memoised(self._join_box, self.cache_key)
        self.agent = memoised(self._agent_in_its_scenery, self.cache_key)
        self._strokes = memoised(self._stroke, self.cache_key)
        self._trail: set[tuple[int, int, int]] = set()
        self._trail_world: World | None = None

    @property
    @abstractmethod
    def reach(self) -> float:
        """About how long an arrow is, which sizes the agent and the path."""

    @abstractmethod
    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        """A state's shade, arrows and words. With no value, it has no number."""

    @abstractmethod
    def draw_agent(
        self, travel: Travel | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        """The agent after a move, and faintly where it will start next."""

    @abstractmethod
    def cross_at(self, state: int, action: int, is_alone: bool) -> Point:
        """Where to mark a wrong arrow."""

    @abstractmethod
    def note_at(self, state: int, length: int, value: float) -> Point | None:
        """Where a note of so many characters can go, if anywhere, in a state with this value."""

    def planner_traces(self) -> list[Json]:
        if not self._plans:
            return []
        return [
            *self.lit_traces(),
            areas(
                "flipped",
                self.palette.agent,
                mode="lines",
                line={"color": DARK_INK, "width": 1, "simplify": False},
            ),
            texts("was", SMALLEST_FONT, self.palette.text, textfont={"weight": 700}),
        ]

    def crosses(self) -> list[Json]:
        cross = {"symbol": "x", "size": max(self.reach * 0.62, 10), "color": DARK_INK}
        edged = cross | {"line": {"color": LIGHT_INK, "width": 1.5}}
        return [markers("wrong", edged)] if self.mark_wrong else []

    def paint_state(self, canvas: Canvas, moment: Moment, state: int) -> None:
        value, greedy = float(moment.values[state]), moment.greedy(state)
        known = value or any(moment.visits[state].tolist())
        arrows = [action for action in greedy if (state, action) not in self.path.arrows]
        marks = self.value_marks(state, value if known else None, arrows)
        if self.mark_wrong and (wrong := moment.wrong(state)):
            marks["wrong"] = joined([self.cross_at(state, a, len(greedy) == 1)] for a in wrong)
        if moment.flipped is not None and moment.flipped[state]:
            marks["flipped"] = joined([self._corner(state)])
        canvas.draw(self.panel, self.cell_of(state), marks)

    def _corner(self, state: int) -> Shape:
        """A triangle in the top right, where nothing else is drawn."""
        xs, ys = zip(*self.geometry.box(state, 1), strict=True)
        right, top, side = max(xs), min(ys), max((max(ys) - min(ys)) * 0.3, 6)
        return [(right - side, top), (right, top), (right, top + side)]

    def still_traces(self, values: Floats | None, arrows: Floats | Bools | None) -> list[Json]:
        """The board with no agent. Arrows show the highest entries of `arrows`."""
        canvas, start = Canvas(), int(self.world.mdp.start.argmax())
        for state in self.geometry.states_in(start % self.geometry.layers):
            value, choices = None if values is None else values[state].item(), self.world.choices
            best = [] if arrows is None else best_actions(arrows[state].tolist(), choices[state])
            canvas.draw(self.panel, state, self.value_marks(state, value, best))
        canvas.draw(self.panel, "scenery", self.scenery.marks_for(start))
        return canvas.filled(self.panel, self.traces())

    def _join_box(self, state: int) -> Json:
        return joined([self.geometry.box(state)])

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        path = self.path.paint(canvas, self.panel, moment.run.world, moment.drawn_path)
        for state in filter(self.shows, path):
            self.paint_state(canvas, moment, state)
        if self._plans:
            scenery = self.scenery.marks_for(moment.shown_state)
            canvas.draw(
                self.panel, "agent", {**self.lit_marks(moment), **self._was(moment), **scenery}
            )
            return
        self._paint_trail(canvas, moment)
        shown, state = moment.shown_state, moment.run.state
        next_start = (
            state if moment.has_ended and state % self.geometry.layers == self.layer else None
        )
        greedy = moment.greedy(shown) if self.shows(shown) else ()
        canvas.draw(self.panel, "agent", self.agent(moment.travel, shown, next_start, *greedy))

    def _was(self, moment: Moment) -> dict[str, Json]:
        """A backup reads the last sweep's values, which this sweep may have replaced already."""
        if not (backup := moment.backup):
            return {}
        notes = []
        for state in filter(self.shows, backup.next_states):
            was, now = float(backup.last_values[state]), float(moment.values[state])
            words = f"was {brief(was)}"
            if words != f"was {brief(now)}" and (point := self.note_at(state, len(words), now)):
                notes.append((*point, words, self.note_ink(now)))
        columns = zip(("x", "y", "text", "textfont.color"), zip(*notes, strict=True), strict=False)
        return {"was": dict(columns)} if notes else {}

    def note_ink(self, value: float) -> str:
        return self.inks[self.scale.shade(value)]

    def _agent_in_its_scenery(
        self, travel: Travel | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        return self.draw_agent(travel, solid, faint, *greedy) | dict(self.scenery.marks_for(solid))

    def _paint_trail(self, canvas: Canvas, moment: Moment) -> None:
        """The latest moves of this episode and in this world, each drawn once."""
        world, moves = moment.run.world, moment.latest_moves(TRAIL_STEPS)
        redrawn = moves ^ self._trail if world is self._trail_world else moves | self._trail
        for move in redrawn:
            marks = self._strokes(world.travel(Move(*move))) if move in moves else {}
            canvas.draw(self.panel, str(move), marks)
        self._trail, self._trail_world = moves, world

    def _stroke(self, travel: Travel) -> dict[str, Json]:
        return {"trail": joined([self.geometry.stroke(travel)])}
